# `emohelp book` executes the notebooks with papermill, then builds from a copy of this file.
title: Emotion in speech
author: the emohelp contributors
copyright: "2027"
only_build_toc_files: false
exclude_patterns: [".*", "_build"]
execute:
  execute_notebooks: "off"
bibtex_bibfiles: [book/references.bib]
launch_buttons:
  colab_url: ""
  binderhub_url: ""
html:
  home_page_in_navbar: true
parse:
  myst_enable_extensions: [dollarmath, colon_fence]
sphinx:
  recursive_update: true
  config:
    # In place of Jupyter Book's list, whose Thebe needs a network and is not used.
    extensions:
      - sphinx_copybutton
      - sphinx_comments
      - myst_nb
      - jupyter_book
      - sphinx_external_toc
      - sphinx_book_theme
      - sphinxcontrib.bibtex
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - emohelp.publishing.extension
    html_math_renderer: mathml
    html_static_path: [book/static]
    html_css_files: [book.css]
    html_js_files: [enlarge.js]
    html_search_scorer: book/static/scorer.js
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []
      use_fullscreen_button: false
    bibtex_default_style: plain
    myst_heading_anchors: 3
    autodoc_default_options:
      member-order: bysource
    autodoc_inherit_docstrings: false
    # The types stand with each parameter's description, where a phone has room for them.
    autodoc_typehints: description
    autodoc_typehints_description_target: documented
    autodoc_preserve_defaults: true
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
