# shellcheck shell=bash
# Bash completion for hive-tune. A command's flags come from its own --help.

_hive_tune() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices='' files=()
    if [[ $word == = ]]; then
        word=''
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    case $command:$previous in
    *:--outputformat) choices='table vertical csv2 tsv2 json' ;;
    *:--fail-on) choices='note warning error unchecked' ;;
    *:--engine) choices='tez mr spark spark-sql' ;;
    *:--profile) choices='large-memory skew fail-fast patient external-shuffle' files=(-f) ;;
    check:--format) choices='text json' ;;
    settings:--format) choices='sql url spark-submit json' ;;
    *)
        if ((COMP_CWORD == 1)); then
            choices='run check settings compare install uninstall doctor --help --version'
        elif [[ $word == -* ]]; then
            choices=$("$program" "$command" --help 2>/dev/null | grep -oE -- '--[a-zA-Z-]+' | sort -u)
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen "${files[@]}" -W "$choices" -- "$word")
}

complete -o default -F _hive_tune hive-tune
