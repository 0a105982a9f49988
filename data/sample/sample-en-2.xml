<?xml version="1.0" encoding="UTF-8"?>
<author id="sample-en-2" lang="en">
  <documents>
    <document><![CDATA[Spent the morning tracking down a bug that turned out to be a missing comma. Twenty years in this job.]]></document>
    <document><![CDATA[The council has resurfaced the only road in town that had no potholes.]]></document>
    <document><![CDATA[@sample_colleague Fair point, but the migration will take longer than the vendor claims.]]></document>
    <document><![CDATA[A useful overview of how battery prices have changed over the last decade: https://example.com/batteries]]></document>
    <document><![CDATA[We defended well for eighty minutes and then gave away a ridiculous penalty. #football]]></document>
    <document><![CDATA[My son has asked for help with his maths homework. I have asked for an extension.]]></document>
    <document><![CDATA[The 7:42 is cancelled again, which makes three times this week.]]></document>
    <document><![CDATA[Rode sixty miles today with a headwind in both directions. Not sure how that works.]]></document>
    <document><![CDATA[RT @sample_rail: Services are delayed this morning because of a signal fault.]]></document>
    <document><![CDATA[If a meeting has no agenda, it should probably have been an email.]]></document>
    <document><![CDATA[@sample_neighbour Cheers mate. I'll bring the ladder back on Saturday.]]></document>
    <document><![CDATA[Replaced the kitchen tap in only four hours and two trips to the hardware shop.]]></document>
    <document><![CDATA[The new manager needs time, but he also needs a striker who can hit the target.]]></document>
    <document><![CDATA[We are hiring two engineers for the platform team. Details here: https://example.com/jobs]]></document>
    <document><![CDATA[Interest rates are up, wages are flat, and the minister says the plan is working.]]></document>
    <document><![CDATA[My wife points out that I now own more bicycles than pairs of shoes.]]></document>
    <document><![CDATA[Good turnout at the conference. The best talk was the one without any slides.]]></document>
    <document><![CDATA[@sample_colleague Have you checked the logs on the backup server? It failed the same way in March.]]></document>
    <document><![CDATA[First barbecue of the year, and the rain held off for nearly ten minutes.]]></document>
    <document><![CDATA[Reading a history of the canals. The budget overruns are oddly reassuring.]]></document>
    <document><![CDATA[Coached the under-tens this morning. We lost 7-2 but nobody got lost.]]></document>
    <document><![CDATA[Rule of thumb: working software &gt; a perfect plan.]]></document>
    <document><![CDATA[A decent pint, a quiet pub and the match on the radio. That will do.]]></document>
    <document><![CDATA[The software update has moved every button that I use and fixed none of the problems.]]></document>
    <document><![CDATA[Early flight tomorrow, so naturally the smoke alarm needs a new battery at midnight.]]></document>
  </documents>
</author>
