<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ ident }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ title }}</title>
  <description>Type each number as a decimal, with no unit and no per cent sign.</description>
  <shuffle_answers>true</shuffle_answers>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ questions | length }}</points_possible>
  <show_correct_answers>false</show_correct_answers>
  <hide_results>always</hide_results>
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>
