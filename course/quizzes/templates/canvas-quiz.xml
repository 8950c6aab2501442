<?xml version="1.0" encoding="UTF-8"?>
{% macro material(text) %}
<material><mattext texttype="text/html">{{ text | tex }}</mattext></material>
{% endmacro %}
{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{% endmacro %}
{% macro show(name, condition="<other/>" | safe) %}
<respcondition continue="Yes">
  <conditionvar>{{ condition }}</conditionvar>
  <displayfeedback feedbacktype="Response" linkrefid="{{ name }}_fb"/>
</respcondition>
{% endmacro %}
{% macro feedback(name, text) %}
<itemfeedback ident="{{ name }}_fb"><flow_mat>{{ material(text) }}</flow_mat></itemfeedback>
{% endmacro %}
{% macro equals(value) %}<varequal respident="response1">{{ value }}</varequal>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ title }}">
<section ident="root_section">
{% for question in questions %}
{% set body, is_choice = question.body, question.body.kind == "choice" %}
{# Canvas keeps an option's number as its id, so no two in a quiz are alike. #}
{% set base = 100 * loop.index %}
<item ident="{{ ident }}-{{ question.name }}" title="Question {{ loop.index }}">
  <itemmetadata><qtimetadata>
    {{ field("question_type", "multiple_choice_question" if is_choice else "numerical_question") }}
    {{ field("points_possible", 1) }}
  </qtimetadata></itemmetadata>
  <presentation>
    {{ material(body.prompt) }}
    {% if is_choice %}
    <response_lid ident="response1" rcardinality="Single"><render_choice>
      {% for option in body.options %}
      <response_label ident="{{ base + loop.index }}">{{ material(option.text) }}</response_label>
      {% endfor %}
    </render_choice></response_lid>
    {% else %}
    <response_str ident="response1" rcardinality="Single">
      <render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib>
    </response_str>
    {% endif %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    {{ show("general") }}
    {% if is_choice %}
    {% for option in body.options %}
    {{ show(base + loop.index, equals(base + loop.index)) if option.misconception }}
    {% endfor %}
    {% endif %}
    <respcondition continue="No">
      <conditionvar>
        {% if is_choice %}
        {% for option in body.options %}
        {{ equals(base + loop.index) if not option.misconception }}
        {% endfor %}
        {% else %}
        {% set low, high = body.accepted(body.answer) %}
        <vargte respident="response1">{{ low }}</vargte>
        <varlte respident="response1">{{ high }}</varlte>
        {% endif %}
      </conditionvar>
      <setvar action="Set" varname="SCORE">100</setvar>
    </respcondition>
    {{ show("general_incorrect") if not is_choice }}
  </resprocessing>
  {% if is_choice %}
  {{ feedback("general", body.explanation) }}
  {% for option in body.options %}
  {{ feedback(base + loop.index, option.feedback) if option.misconception }}
  {% endfor %}
  {% else %}
  {{ feedback("general", body.method ~ " " ~ body.working) }}
  {# Canvas gives full marks to every number that has a condition, so slips get none. #}
  {% set slips %}
  {% for slip in body.slips %}If you got {{ slip.value | number }}: {{ slip.feedback | safe }} {% endfor %}
  {% endset %}
  {{ feedback("general_incorrect", slips) }}
  {% endif %}
</item>
{% endfor %}
</section>
</assessment>
</questestinterop>
