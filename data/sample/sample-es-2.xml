<?xml version="1.0" encoding="UTF-8"?>
<author id="sample-es-2" lang="es">
  <documents>
    <document><![CDATA[El ayuntamiento vuelve a anunciar las obras del puente. Es el tercer alcalde que las promete.]]></document>
    <document><![CDATA[Gran partido del equipo en la segunda parte, aunque el árbitro no estuvo a la altura. #fútbol]]></document>
    <document><![CDATA[@ejemplo_vecino Tiene usted razón, pero los datos del último trimestre dicen otra cosa.]]></document>
    <document><![CDATA[Interesante artículo sobre la gestión del agua en el campo: https://example.com/agua]]></document>
    <document><![CDATA[Treinta años en el taller y todavía aparece alguna avería que no había visto nunca.]]></document>
    <document><![CDATA[Los embalses están al cuarenta por ciento y nadie habla de ello en el parlamento.]]></document>
    <document><![CDATA[Esta mañana he subido a la sierra con dos compañeros. Doce kilómetros y un buen almuerzo.]]></document>
    <document><![CDATA[RT @ejemplo_diario: El precio de la luz sube por cuarto mes consecutivo.]]></document>
    <document><![CDATA[Mi nieto me ha explicado cómo funciona el teléfono nuevo. No he entendido nada.]]></document>
    <document><![CDATA[Sin un buen centro del campo no se gana una liga, por mucho dinero que se gaste.]]></document>
    <document><![CDATA[Han cerrado la última sucursal bancaria del pueblo. Los mayores tendrán que arreglárselas solos.]]></document>
    <document><![CDATA[@ejemplo_socio Un abrazo, amigo. Nos vemos el domingo en el estadio.]]></document>
    <document><![CDATA[La cosecha de aceituna será corta este año, pero el aceite sale excelente.]]></document>
    <document><![CDATA[Releyendo la historia de Roma se comprende mejor la política de hoy.]]></document>
    <document><![CDATA[El tren ha llegado con cincuenta minutos de retraso y sin ninguna explicación.]]></document>
    <document><![CDATA[Mi mujer dice que tengo demasiadas herramientas. Yo creo que falta un armario.]]></document>
    <document><![CDATA[Los impuestos suben, los servicios empeoran y el gobierno pide paciencia.]]></document>
    <document><![CDATA[Ya están plantados los tomates. Ahora toca vigilar que los caracoles no vengan a invadirlos.]]></document>
    <document><![CDATA[@ejemplo_diario Convendría comprobar las cifras antes de publicar el titular.]]></document>
    <document><![CDATA[Buena etapa de montaña hoy. El ataque en el último puerto fue de los de antes.]]></document>
    <document><![CDATA[Un vino de la tierra, queso curado y conversación. No hace falta mucho más.]]></document>
    <document><![CDATA[Se jubila el médico que nos atendió durante media vida. Todo mi agradecimiento.]]></document>
    <document><![CDATA[El debate de anoche tuvo muchos reproches y muy pocas propuestas.]]></document>
    <document><![CDATA[He arreglado la radio de mi padre y suena igual que hace cincuenta años.]]></document>
    <document><![CDATA[Buenos días. Dos grados en la plaza y niebla cerrada en la carretera. Conduzcan con cuidado.]]></document>
  </documents>
</author>
