<?xml version="1.0" encoding="UTF-8"?>
<author id="sample-nl-2" lang="nl">
  <documents>
    <document><![CDATA[De gemeente heeft de straat voor de derde keer dit jaar opengebroken. Plannen blijft een vak.]]></document>
    <document><![CDATA[Tachtig minuten de betere ploeg en dan toch verliezen door een eigen doelpunt. #voetbal]]></document>
    <document><![CDATA[@voorbeeld_collega Dat klopt, maar de kosten van het onderhoud staan niet in de begroting.]]></document>
    <document><![CDATA[Helder artikel over de toekomst van het stroomnet: https://example.com/stroomnet]]></document>
    <document><![CDATA[De trein naar Utrecht valt opnieuw uit door een wisselstoring.]]></document>
    <document><![CDATA[Honderd kilometer gefietst met tegenwind op de dijk. Het biertje is verdiend.]]></document>
    <document><![CDATA[RT @voorbeeld_krant: Morgen wordt een zware ochtendspits verwacht.]]></document>
    <document><![CDATA[Zonder een goede spits wordt deze club nooit kampioen.]]></document>
    <document><![CDATA[Mijn zoon heeft me voor het eerst verslagen met schaken. Het zakgeld wordt herzien.]]></document>
    <document><![CDATA[De vergadering duurde twee uur en het enige besluit was een nieuwe vergadering.]]></document>
    <document><![CDATA[@voorbeeld_buurman Bedankt, ik breng de ladder zaterdag weer terug.]]></document>
    <document><![CDATA[De zonnepanelen hebben deze maand meer opgeleverd dan ik had berekend.]]></document>
    <document><![CDATA[Het kabinet belooft meer woningen, maar zegt niet wie ze gaat bouwen.]]></document>
    <document><![CDATA[Na de update van de server werkt alles weer, behalve wat we nodig hebben.]]></document>
    <document><![CDATA[Volgens mijn vrouw heb ik genoeg gereedschap. Daar verschillen wij van mening over.]]></document>
    <document><![CDATA[Wij zoeken een ervaren monteur voor onze vestiging in Zwolle. Delen mag.]]></document>
    <document><![CDATA[@voorbeeld_krant De kop van dit bericht klopt niet met de cijfers in het onderzoek.]]></document>
    <document><![CDATA[Prachtige koers vandaag, de aanval op de laatste klim kwam precies op tijd.]]></document>
    <document><![CDATA[Ik lees een boek over de geschiedenis van de waterschappen. Verrassend spannend.]]></document>
    <document><![CDATA[De schutting staat weer recht. Het kostte maar drie bezoeken aan de bouwmarkt.]]></document>
    <document><![CDATA[Vanmorgen de jeugd getraind. Met zes tegen nul verloren, maar de sfeer was goed.]]></document>
    <document><![CDATA[Veertig minuten in de file gestaan voor een afspraak die niet doorging.]]></document>
    <document><![CDATA[De rente stijgt en de huizenprijzen ook. Leg dat maar eens uit aan een starter.]]></document>
    <document><![CDATA[Eerste barbecue van het jaar, uiteraard onder een paraplu.]]></document>
    <document><![CDATA[Dichte mist op de snelweg vanochtend. Houd afstand en doe je lichten aan.]]></document>
  </documents>
</author>
