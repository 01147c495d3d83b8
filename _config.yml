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
  extra_extensions: [sphinx.ext.autodoc, sphinx.ext.napoleon, emohelp.publishing.extension]
  recursive_update: true
  config:
    html_math_renderer: mathml
    html_static_path: [book/static]
    html_css_files: [book.css]
    html_copy_source: false
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
    bibtex_default_style: plain
    myst_heading_anchors: 2
    autodoc_default_options:
      members: true
      member-order: bysource
      exclude-members: set_fit_request, set_transform_request, set_predict_request, set_predict_proba_request, set_score_request
    autodoc_inherit_docstrings: false
    autodoc_typehints: none
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
