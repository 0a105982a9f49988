<?xml version="1.0" encoding="UTF-8"?>
<author id="sample-es-1" lang="es">
  <documents>
    <document><![CDATA[Hoy he salido de casa con un zapato de cada color y nadie me ha dicho nada 🙈]]></document>
    <document><![CDATA[Qué ganas tengo de que llegue el viernes para ver a mis amigas]]></document>
    <document><![CDATA[@ejemplo_amiga ¡muchísimas felicidades, guapa! Te quiero un montón ❤️]]></document>
    <document><![CDATA[Mi gata ha decidido que las cinco de la mañana es buena hora para desayunar]]></document>
    <document><![CDATA[Estoy agotada, pero mis alumnos me han regalado un dibujo y se me ha pasado todo]]></document>
    <document><![CDATA[Necesito unas vacaciones en la playa con un libro y sin despertador ☀️]]></document>
    <document><![CDATA[Acabo de terminar la novela y no puedo parar de llorar, ¿por qué nadie me avisó?]]></document>
    <document><![CDATA[RT @ejemplo_teatro: Ya están a la venta las entradas para la nueva temporada.]]></document>
    <document><![CDATA[Las croquetas de mi abuela deberían ser patrimonio de la humanidad]]></document>
    <document><![CDATA[@ejemplo_prima jajajaja no me lo puedo creer, cuéntamelo todo esta noche]]></document>
    <document><![CDATA[Primer día de gimnasio y ya me duele hasta el pelo #propósitos]]></document>
    <document><![CDATA[He ido a comprar pan y he vuelto con dos plantas y un vestido]]></document>
    <document><![CDATA[Os dejo la receta del bizcocho de limón que me pedisteis https://example.com/bizcocho]]></document>
    <document><![CDATA[Llueve, tengo manta y chocolate caliente, así que no pienso moverme del sofá]]></document>
    <document><![CDATA[Mi hermana se casa en junio y yo ya estoy nerviosa 😍]]></document>
    <document><![CDATA[Buscar piso en esta ciudad es un deporte de riesgo]]></document>
    <document><![CDATA[@ejemplo_amiga gracias por escucharme siempre, eres la mejor :)]]></document>
    <document><![CDATA[Me encanta cuando suena mi canción favorita justo al subir al autobús]]></document>
    <document><![CDATA[Llevo tres cafés y todavía no sé qué día es hoy]]></document>
    <document><![CDATA[Qué bonito estaba el cielo esta tarde desde la terraza de mis padres]]></document>
    <document><![CDATA[Tengo cuarenta exámenes por corregir y ninguna gana de empezarlos]]></document>
    <document><![CDATA[Mañana empiezo las clases de cerámica, ¡deseadme suerte!]]></document>
    <document><![CDATA[Mi madre me ha llamado cuatro veces para preguntarme si llevo abrigo]]></document>
    <document><![CDATA[Nooooo, se me ha quemado la cena otra vez 😭]]></document>
    <document><![CDATA[Buenas noches a todos, que descanséis y soñéis cosas bonitas]]></document>
  </documents>
</author>
