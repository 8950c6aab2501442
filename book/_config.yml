title: Support Vector Machines and Extreme Learning Machines
author: the svmelm authors
copyright: ""

# The one place that holds the repository's address, as https://github.com/OWNER/NAME.
# Once it is set, pages get launch buttons and exported notebooks can install the package.
repository:
  url: ""
  branch: main

exclude_patterns: [".*", "**/.*", lab, node_modules]

# book/_ext runs the chapters instead, in parallel, and notices changes in svmelm.
execute:
  execute_notebooks: "off"
  stderr_output: error

parse:
  myst_enable_extensions: [dollarmath]

html:
  favicon: book/_static/favicon.svg
  extra_footer: By the svmelm authors. Text under CC BY 4.0, code under the MIT licence.

latex:
  use_jupyterbook_latex: false

bibtex_bibfiles: [book/references.bib]

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx_exercise
    - sphinx_proof
  local_extensions:
    booksite.buttons: _ext
    booksite.chapters: _ext
    booksite.mathjax: _ext
    booksite.playgrounds: _ext
    booksite.source: _ext
    booksite.terms: _ext
    booksite.theme: _ext
    booksite.typography: _ext
  recursive_update: true
  config:
    include_patterns: [book/*.ipynb, book/*.md]
    language: en
    default_role: code
    numfig_format: {figure: Figure %s}
    exercise_style: solution_follow_exercise
    bibtex_default_style: plain
    bibtex_reference_style: author_year_round
    autodoc_typehints: none
    autodoc_member_order: bysource
    autodoc_default_options:
      members: true
      inherited-members: BaseEstimator, tuple
      exclude-members: >-
        score, set_fit_request, set_partial_fit_request, set_predict_request, set_score_request
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_rtype: false
    strip_signature_backslash: true  # or coef_ loses its underscore
    toc_object_entries_show_parents: hide
    nb_code_prompt_show: Show code
    nb_code_prompt_hide: Hide code
    togglebutton_hint: Show
    togglebutton_hint_hide: Hide
    html_copy_source: false
    html_domain_indices: false
    html_use_index: false
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []  # or the phone's menu button is dead and search appears twice
      footer_content_items: [extra-footer.html]
      back_to_top_button: false
      use_download_button: false
      use_fullscreen_button: false
