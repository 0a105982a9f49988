<?xml version="1.0" encoding="UTF-8"?>
<author id="sample-en-1" lang="en">
  <documents>
    <document><![CDATA[okay but why is the library always freezing during exam week, I can't feel my hands 🥶]]></document>
    <document><![CDATA[just spent my last five pounds on an iced coffee and honestly I would do it again]]></document>
    <document><![CDATA[@sample_friend omg stop it you look sooo good in that dress 😍😍]]></document>
    <document><![CDATA[my flatmate made pancakes for everyone this morning and I nearly cried, I love her so much]]></document>
    <document><![CDATA[3000 words due on Friday and I have written the title #studentlife]]></document>
    <document><![CDATA[missed the bus again so I guess I'm walking to my lecture in the rain :(]]></document>
    <document><![CDATA[can someone please tell me why I thought a 9am seminar was a good idea]]></document>
    <document><![CDATA[mum sent me a photo of the dog asleep on my bed and now I want to go home ❤️]]></document>
    <document><![CDATA[@sample_friend yesss I'm in!! text me when you finish work]]></document>
    <document><![CDATA[I have watched six episodes tonight and I regret nothing]]></document>
    <document><![CDATA[RT @sample_campus: The library stays open all night until the end of exams.]]></document>
    <document><![CDATA[finally dyed my hair and it came out way more orange than I planned 😭]]></document>
    <document><![CDATA[first shift at the bakery done! my feet hurt but I got free cinnamon rolls]]></document>
    <document><![CDATA[new playlist for pretending to revise https://example.com/playlist]]></document>
    <document><![CDATA[why do I always get the best ideas when I'm trying to fall asleep]]></document>
    <document><![CDATA[happy birthday to my beautiful little sister, can't believe you're sixteen 🎂💕]]></document>
    <document><![CDATA[our group project meeting was two hours of choosing a font]]></document>
    <document><![CDATA[@sample_cousin thank you so much lovely, that made my whole day xx]]></document>
    <document><![CDATA[tried yoga for the first time and fell over in front of everyone lol]]></document>
    <document><![CDATA[I really need to stop buying notebooks that are too pretty to write in]]></document>
    <document><![CDATA[beans &amp; toast for dinner for the third night running, living the dream]]></document>
    <document><![CDATA[just got my essay back and I actually passed!!! so so happy right now]]></document>
    <document><![CDATA[the girl next to me on the train has a kitten in her bag and I can't cope]]></document>
    <document><![CDATA[is it too early to start counting down the days until summer?]]></document>
    <document><![CDATA[goodnight everyone, wish me luck for tomorrow because I'm going to need it 🙈]]></document>
  </documents>
</author>
