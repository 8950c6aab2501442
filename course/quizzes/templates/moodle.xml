<?xml version="1.0" encoding="UTF-8"?>
{% macro html(tag, text) %}
<{{ tag }} format="html"><text>{{ text | tex }}</text></{{ tag }}>
{% endmacro %}
<quiz>
{% for title, questions in quizzes.items() %}
  <question type="category">
    <category><text>$course$/top/svmelm, seed {{ seed }}/{{ title }}</text></category>
  </question>
  {% for question in questions %}
  {% set body = question.body %}
  <question type="{{ 'multichoice' if body.kind == 'choice' else 'numerical' }}">
    <name><text>{{ question.name }}</text></name>
    {{ html("questiontext", body.prompt) }}
    <defaultgrade>1</defaultgrade>
    {% if body.kind == "choice" %}
    {{ html("generalfeedback", body.explanation) }}
    <single>true</single>
    <shuffleanswers>1</shuffleanswers>
    <answernumbering>ABCD</answernumbering>
    {% for option in body.options %}
    <answer fraction="{{ 0 if option.misconception else 100 }}" format="html">
      <text>{{ option.text | tex }}</text>
      {{ html("feedback", option.feedback) }}
    </answer>
    {% endfor %}
    {% else %}
    {{ html("generalfeedback", body.method ~ " " ~ body.working) }}
    {% for _, value, feedback in [("", body.answer, "")] + body.slips %}
    {% set low, high = body.accepted(value) %}
    <answer fraction="{{ 100 if loop.first else 0 }}">
      <text>{{ "%.10g" | format((low + high) / 2) }}</text>
      <tolerance>{{ "%.10g" | format((high - low) / 2) }}</tolerance>
      {{ html("feedback", feedback) }}
    </answer>
    {% endfor %}
    {% endif %}
  </question>
  {% endfor %}
{% endfor %}
</quiz>
