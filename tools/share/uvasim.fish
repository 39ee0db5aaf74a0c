# Completion of uvasim, for fish. The program says what fits.

function __uvasim_complete
    set -l words (commandline -opc | string replace -r '^~/' "$HOME/")
    set -l typed (commandline -ct | string replace -ra '[\'"\\\\]' '')
    set -l answer ($words[1] __complete $words[2..] "$typed" 2>/dev/null)
    set -l kept "$answer[2]"
    set -l rest (string sub -s (math (string length -- "$kept") + 1) -- "$typed")

    set -l candidates $answer[3..]
    switch "$answer[1]"
        case files
            set -a candidates (__fish_complete_path "$rest")
        case folders
            set -a candidates (__fish_complete_directories "$rest")
        case programs
            set -a candidates (complete -C "$rest")
    end
    string join \n -- $kept$candidates
end

complete -c uvasim -f -a '(__uvasim_complete)'
