#compdef uvasim
# Completion of uvasim, for zsh. The program says what fits.

local -a answer whole unfinished
local line text program=${${(Q)words[1]}/#\~\//$HOME/} result=1
answer=("${(@f)$($program __complete "${(@)${(@Q)words[2,CURRENT-1]}/#\~\//$HOME/}" "${(Q)PREFIX}" 2>/dev/null)}")

[[ -n $answer[2] ]] && compset -P "${(b)answer[2]}"
for line in $answer[3,-1]; do
  text=${line%%$'\t'*}
  line=${text//:/\\:}${${line#*$'\t'}:+:${line#*$'\t'}}
  if [[ $text == *[.=] ]]; then unfinished+=($line); else whole+=($line); fi
done
_describe -t values value whole -- unfinished -S '' && result=0

case $answer[1] in
  files) _files && result=0 ;;
  folders) _files -/ && result=0 ;;
  programs) _command_names -e && result=0 ;;
esac
return result
