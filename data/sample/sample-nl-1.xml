<?xml version="1.0" encoding="UTF-8"?>
<author id="sample-nl-1" lang="nl">
  <documents>
    <document><![CDATA[Vanochtend weer kletsnat geregend op de fiets, mijn haar is een ramp 😩]]></document>
    <document><![CDATA[Zo veel zin in het weekend met mijn liefste vriendinnen!]]></document>
    <document><![CDATA[@voorbeeld_vriendin van harte gefeliciteerd lieverd, maak er een mooie dag van ❤️]]></document>
    <document><![CDATA[Mijn kat ligt op mijn laptop, dus die scriptie moet maar even wachten]]></document>
    <document><![CDATA[Ik ging alleen melk halen en kwam thuis met drie planten en een kaars]]></document>
    <document><![CDATA[De appeltaart van mijn oma is echt de lekkerste van de hele wereld]]></document>
    <document><![CDATA[RT @voorbeeld_bieb: Vanaf maandag zijn we ook in de avond geopend.]]></document>
    <document><![CDATA[Tentamen gehaald!!! Ik ben zo ontzettend blij #studeren]]></document>
    <document><![CDATA[@voorbeeld_nicht hahaha dat meen je niet, bel me vanavond even]]></document>
    <document><![CDATA[Eindelijk naar de kapper geweest en niemand ziet het verschil :(]]></document>
    <document><![CDATA[Waarom is mijn bed 's ochtends altijd zoveel lekkerder dan 's avonds?]]></document>
    <document><![CDATA[Wat was de lucht mooi vanavond boven het strand 😍]]></document>
    <document><![CDATA[Hier is het recept van de soep waar jullie om vroegen https://example.com/soep]]></document>
    <document><![CDATA[Eerste yogales gehad en ik heb nu al overal spierpijn]]></document>
    <document><![CDATA[Mijn zusje heeft alweer mijn favoriete trui meegenomen]]></document>
    <document><![CDATA[Ik heb het boek in één nacht uitgelezen en moest heel hard huilen 😭]]></document>
    <document><![CDATA[@voorbeeld_vriendin dank je wel, wat ben je toch een schat xx]]></document>
    <document><![CDATA[Met een dekentje en een kop thee op de bank, ik ga nergens meer heen]]></document>
    <document><![CDATA[Neeeee, ik ben mijn sleutels voor de derde keer deze week kwijt]]></document>
    <document><![CDATA[Vandaag mijn eerste stagedag gehad en iedereen was superlief]]></document>
    <document><![CDATA[Ik moet mijn koffer inpakken maar ik weet niet wat ik mee wil nemen]]></document>
    <document><![CDATA[Gezellig met mama de stad in geweest en veel te veel gekocht]]></document>
    <document><![CDATA[Heeft iemand nog een leuke serie voor me? Ik heb alles al gezien]]></document>
    <document><![CDATA[Er zat een puppy naast me in de trein en mijn dag kan niet meer stuk]]></document>
    <document><![CDATA[Welterusten allemaal, morgen gaat de wekker weer veel te vroeg 🌙]]></document>
  </documents>
</author>
