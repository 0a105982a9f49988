<?xml version="1.0" encoding="UTF-8"?>
<author id="sample-it-2" lang="it">
  <documents>
    <document><![CDATA[Il comune ha riaperto il cantiere della tangenziale. La fine dei lavori era prevista sei anni fa.]]></document>
    <document><![CDATA[Partita dominata per un'ora e persa su calcio d'angolo. Il solito copione. #calcio]]></document>
    <document><![CDATA[@esempio_collega Sono d'accordo sul metodo, ma i numeri del bilancio non tornano.]]></document>
    <document><![CDATA[Un'analisi chiara del mercato dell'energia in Europa: https://example.com/energia]]></document>
    <document><![CDATA[Il regionale delle sette viaggia con quaranta minuti di ritardo, come ogni lunedì.]]></document>
    <document><![CDATA[Ho passato il pomeriggio a riparare la moto e mi sono avanzate due viti.]]></document>
    <document><![CDATA[RT @esempio_giornale: Domani sciopero dei trasporti in tutta la regione.]]></document>
    <document><![CDATA[Senza un vero regista questa squadra non andrà da nessuna parte.]]></document>
    <document><![CDATA[Mio figlio mi ha battuto a scacchi per la prima volta. Sono fiero e un po' offeso.]]></document>
    <document><![CDATA[Per un semplice certificato servono tre uffici, due moduli e una marca da bollo.]]></document>
    <document><![CDATA[@esempio_vicino Grazie mille, sabato ti riporto il trapano.]]></document>
    <document><![CDATA[Ottanta chilometri in bicicletta e una salita che ricordavo molto più corta.]]></document>
    <document><![CDATA[Il governo annuncia una riforma del fisco. Aspettiamo di leggere il testo.]]></document>
    <document><![CDATA[La riunione è durata due ore e ha deciso soltanto la data della prossima.]]></document>
    <document><![CDATA[Quest'anno la vendemmia è in anticipo, ma la qualità dell'uva sembra ottima.]]></document>
    <document><![CDATA[L'aggiornamento del sistema ha risolto un problema e ne ha creati cinque.]]></document>
    <document><![CDATA[Mia moglie sostiene che in garage non ci sia più posto per la macchina. Ha ragione.]]></document>
    <document><![CDATA[@esempio_giornale Il titolo dice una cosa e l'articolo dice il contrario.]]></document>
    <document><![CDATA[Gran premio deciso dalla strategia ai box più che dai piloti.]]></document>
    <document><![CDATA[Sto leggendo una storia delle ferrovie italiane, molto ben documentata.]]></document>
    <document><![CDATA[Il prezzo della benzina sale in un giorno e scende in sei mesi.]]></document>
    <document><![CDATA[Cerchiamo un tecnico con esperienza per la sede di Torino. Scrivetemi pure.]]></document>
    <document><![CDATA[Grigliata con gli amici di sempre e un buon bicchiere di rosso. Basta poco.]]></document>
    <document><![CDATA[Il rigore non c'era, ma abbiamo giocato male e la sconfitta è meritata.]]></document>
    <document><![CDATA[Nebbia fitta in autostrada questa mattina. Andate piano.]]></document>
  </documents>
</author>
