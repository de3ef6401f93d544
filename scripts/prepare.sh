#!/bin/sh
# npm hands its --global on to the install that prepares a git dependency. That one then fetches none of the
# build's tools, and without --install-links it leaves a link to a temporary folder in place of the package.
set -e
if [ ! -d node_modules/rolldown ]; then
  case "$npm_config_global:$npm_config_install_links:$PWD" in
    true::*/git-clone*)
      echo 'To install Gaffer globally from a git URL, add --install-links.' >&2
      exit 1
      ;;
  esac
  npm ci --global=false --prefix . --include=dev --ignore-scripts
fi
npm run build
