<?xml version="1.0" encoding="UTF-8"?>
<author id="sample-it-1" lang="it">
  <documents>
    <document><![CDATA[Stamattina ho perso il treno per dieci secondi e sono ancora arrabbiata 😤]]></document>
    <document><![CDATA[Non vedo l'ora che arrivi l'estate per andare al mare con le mie amiche]]></document>
    <document><![CDATA[@esempio_amica tanti auguri tesoro, ti voglio un mondo di bene ❤️]]></document>
    <document><![CDATA[La mia gatta dorme sugli appunti, quindi oggi non posso proprio studiare]]></document>
    <document><![CDATA[Sono entrata in libreria solo per guardare e sono uscita con quattro romanzi]]></document>
    <document><![CDATA[Le lasagne della nonna risolvono qualsiasi problema, è scientifico]]></document>
    <document><![CDATA[RT @esempio_museo: Domenica l'ingresso è gratuito per tutti i visitatori.]]></document>
    <document><![CDATA[Esame superato!!! Adesso dormo per tre giorni di fila #università]]></document>
    <document><![CDATA[@esempio_cugina ahahah ma davvero? Stasera mi racconti tutto]]></document>
    <document><![CDATA[Ho tagliato i capelli e mia madre non se n'è nemmeno accorta]]></document>
    <document><![CDATA[Piove da una settimana e io ho già perso due ombrelli :(]]></document>
    <document><![CDATA[Che meraviglia il tramonto dal balcone stasera 😍]]></document>
    <document><![CDATA[Ecco la ricetta della torta di mele che mi avete chiesto https://example.com/torta]]></document>
    <document><![CDATA[Mi sono iscritta al corso di teatro e ho una paura tremenda]]></document>
    <document><![CDATA[Perché le canzoni più belle finiscono sempre così presto?]]></document>
    <document><![CDATA[Mia sorella mi ha rubato di nuovo il maglione preferito]]></document>
    <document><![CDATA[@esempio_amica grazie di cuore, senza di te non ce l'avrei mai fatta]]></document>
    <document><![CDATA[Oggi è il giorno più freddo dell'anno e io sono uscita senza sciarpa]]></document>
    <document><![CDATA[Ho finito la serie alle tre di notte e ho pianto come una bambina 😭]]></document>
    <document><![CDATA[Cappuccino, cornetto e un po' di sole: la giornata comincia benissimo]]></document>
    <document><![CDATA[Devo fare la valigia ma continuo a fissare l'armadio]]></document>
    <document><![CDATA[Nooooo, ho bruciato il sugo un'altra volta]]></document>
    <document><![CDATA[Sono stanchissima ma felice, è stata una serata bellissima]]></document>
    <document><![CDATA[Qualcuno mi spiega come si fa a tenere in vita il basilico?]]></document>
    <document><![CDATA[Buonanotte a tutti, domani si ricomincia 🌙]]></document>
  </documents>
</author>
