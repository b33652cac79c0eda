#include "manual.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cli {
namespace {

std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text) {
        if (special.contains(c)) result += '\\';
        result += c;
    }
    return result;
}

/// One line of roff, which no leading dot can turn into a request.
std::string roff(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    return "\\&" + escaped(text, "\\-");
}

/// One word for any of the three shells.
std::string double_quoted(std::string_view text) {
    return '"' + escaped(text, "\"$`") + '"';
}

/// The words that a flag takes, with spaces between, or nothing if they are not a fixed few.
std::string choices_of(const FlagHelp& flag) {
    std::string words = flag.form;
    std::ranges::replace(words, '|', ' ');
    const bool has_placeholder = std::ranges::any_of(words, [](char c) { return c >= 'A' && c <= 'Z'; });
    return has_placeholder ? "" : words;
}

bool takes_path(const FlagHelp& flag) {
    return flag.form == "FILE" || flag.form == "FOLDER";
}

}  // namespace

std::string man_page(const Manual& manual) {
    std::string page = fmt::format(
        ".TH MURAL 1 \"\" \"mural {}\"\n.SH NAME\nmural \\- get pixels out of OpenGL\n.SH SYNOPSIS\n",
        MURAL_VERSION);
    for (const CommandHelp& command : manual.commands)
        page += fmt::format(".B mural {}\n[FLAG...] {}\n.br\n", command.name, command.operand);
    page += fmt::format(".SH DESCRIPTION\n{}\n", roff(manual.help));

    for (const CommandHelp& command : manual.commands) {
        page +=
            fmt::format(".SH \"mural {}\"\n{}. {}\n", command.name, roff(command.help), roff(command.footer));
        if (!command.operand.empty())
            page += fmt::format(".TP\n.I {}\n{}\n", command.operand, roff(command.operand_help));
        std::string section;
        for (const FlagHelp& flag : command.flags) {
            if (std::exchange(section, flag.section) != flag.section)
                page += fmt::format(".SS {}\n", section);
            page +=
                fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", roff(fmt::format("{}", fmt::join(flag.names, ", "))),
                            roff(flag.form), roff(flag.help));
        }
    }
    return page + ".SH \"EXIT STATUS\"\n0 when done, 1 after a failure, and 2 for wrong usage.\n";
}

std::string bash_completion(const Manual& manual) {
    std::string cases;
    std::string commands;
    for (const CommandHelp& command : manual.commands) {
        std::string names;
        for (const FlagHelp& flag : command.flags) {
            names += fmt::format("{} ", fmt::join(flag.names, " "));
            if (const std::string words = choices_of(flag); !words.empty())
                cases += fmt::format("    {}:{}:*) words={} ;;\n", command.name, flag.names.back(),
                                     double_quoted(words));
        }
        cases += fmt::format("    {}:*:-*) words={} ;;\n", command.name, double_quoted(names));
        commands += command.name + ' ';
    }
    return fmt::format(R"(_mural() {{
    local words=""
    case ${{COMP_WORDS[1]}}:$3:$2 in
{}    esac
    ((COMP_CWORD > 1)) || words="{}--help --version"
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -o default -F _mural mural
)",
                       cases, commands);
}

std::string zsh_completion(const Manual& manual) {
    std::string commands;
    std::string cases;
    for (const CommandHelp& command : manual.commands) {
        commands += fmt::format("        {}\n", double_quoted(command.name + ':' + command.help));
        cases += fmt::format("{}) _arguments \\\n", command.name);
        for (const FlagHelp& flag : command.flags) {
            const std::string words = choices_of(flag);
            const std::string action = takes_path(flag) ? "_files" : words.empty() ? " " : '(' + words + ')';
            const std::string value =
                flag.form.empty() ? "" : fmt::format(":{}:{}", escaped(flag.form, ":"), action);
            for (const std::string& name : flag.names)
                cases += fmt::format("    {} \\\n", double_quoted(fmt::format(
                                                        "{}[{}]{}", name, escaped(flag.help, "[]:"), value)));
        }
        cases += "    '*:file:_files' ;;\n";
    }
    return fmt::format(R"(#compdef mural
if ((CURRENT == 2)); then
    local -a known=(
{}    )
    _describe command known
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       commands, cases);
}

std::string fish_completion(const Manual& manual) {
    std::string script;
    for (const CommandHelp& command : manual.commands) {
        script += fmt::format("complete -c mural -n __fish_use_subcommand -f -a {} -d {}\n", command.name,
                              double_quoted(command.help));
        for (const FlagHelp& flag : command.flags) {
            script += fmt::format("complete -c mural -n '__fish_seen_subcommand_from {}'", command.name);
            for (const std::string& name : flag.names)
                script += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
            if (!flag.form.empty())
                script += takes_path(flag) ? " -r" : " -x -a " + double_quoted(choices_of(flag));
            script += fmt::format(" -d {}\n", double_quoted(flag.help));
        }
    }
    return script;
}

}  // namespace cli
