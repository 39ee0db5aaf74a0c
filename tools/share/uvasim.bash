# shellcheck shell=bash
# Completion of uvasim, for bash with bash-completion. The program says what fits.

_uvasim() {
  # shellcheck disable=SC2034 # _init_completion sets them all
  local cur prev words cword
  _init_completion -n =: || return

  local word typed=() answer
  for word in "${words[@]:0:cword}" "$cur"; do
    word=${word//[\'\"\\]/}
    typed+=("${word/#\~\//$HOME/}")
  done
  mapfile -t answer < <("${typed[0]}" __complete "${typed[@]:1}" 2>/dev/null)
  local kept=${answer[1]-} whole=$cur

  if [[ -n $kept ]]; then cur=${typed[-1]:${#kept}}; fi
  case ${answer[0]-} in
    files) _filedir ;;
    folders) _filedir -d ;;
    programs)
      compopt -o filenames
      mapfile -t COMPREPLY < <(compgen -c -- "$cur")
      ;;
  esac
  for word in "${answer[@]:2}"; do COMPREPLY+=("${word%%$'\t'*}"); done

  # Outside quotes, bash replaces only what follows the last '='.
  if [[ $whole != [\'\"]* && $COMP_WORDBREAKS == *=* ]]; then kept=${kept##*=}; fi
  COMPREPLY=("${COMPREPLY[@]/#/"$kept"}")
  if [[ ${COMPREPLY[0]-} == *[.=] ]]; then compopt -o nospace; fi
}

complete -F _uvasim uvasim
