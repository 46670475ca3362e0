<?xml version="1.0" encoding="UTF-8"?>
<objectModel xmlns="http://standards.ieee.org/IEEE1516-2025">
  <modelIdentification><name>Switches</name><type>FOM</type><version>1</version></modelIdentification>
  <switches>
    <autoProvide isEnabled="true"/>
    <advisoriesUseKnownClass isEnabled="true"/>
    <delaySubscriptionEvaluation isEnabled="true"/>
    <nonRegulatedGrant isEnabled="true"/>
    <allowRelaxedDDM isEnabled="true"/>
    <interactionRelevanceAdvisory isEnabled="true"/>
  </switches>
</objectModel>
