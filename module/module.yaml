code: callsheet
name: Callsheet
description: Has agents check their claims against git, and keep the sprint's files in agreement.
module_version: 0.1.0
default_selected: false
