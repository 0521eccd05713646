# Completion of the penumbra command in bash. The words come from its own help.

_penumbra() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} help choices
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    choices="--help --version $("$1" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z][a-z-]*\).*/\1/p')"
  elif [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    [[ $previous == -- ]] && mapfile -t COMPREPLY < <(compgen -c -- "$word")
    return 0
  else
    help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep '^  -')
    if [[ $word == -* ]]; then
      choices=$(awk '{print $1}' <<<"$help" | grep -oE -- '--[a-z0-9-]+')
    elif [[ $previous == -* ]]; then
      choices=$(grep -F -e "$previous " <<<"$help" | sed -n 's/^  [^ ]* [^ {]*{\([^}]*\)}.*/\1/p' | tr ',' ' ')
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _penumbra penumbra
