use crate::workshop::Workshop;

#[test]
fn each_shell_gets_a_script_with_the_commands_and_flags() {
    let shop = Workshop::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = shop.run(&format!("completions {shell}")).succeeds().says_nothing().stdout;
        for word in ["landmark-cli", "find-path", "agent-radius", "threads"] {
            assert!(script.contains(word), "{word} for {shell}");
        }
        let json = shop.run(&format!("completions {shell} --json")).json();
        assert_eq!(json["script"].as_str().unwrap().trim_end(), script.trim_end());
    }
    shop.run("completions cmd").exits(2).says(&["bash", "powershell"]);
}

#[test]
#[cfg(target_os = "linux")]
fn bash_completes_a_command_a_flag_and_a_value() {
    const PRESS_TAB: &str = r#"source "$0"
        COMP_WORDS=(landmark-cli "$@") COMP_CWORD=$#
        function=$(complete -p landmark-cli | sed 's/.*-F \([^ ]*\).*/\1/')
        $function landmark-cli "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}""#;
    let shop = Workshop::new();
    shop.write("script", shop.run("completions bash").stdout);
    for (typed, offered) in [
        ("fi", "find-path\n"),
        ("build --agent-r", "--agent-radius\n"),
        ("find-path --method d", "detour\n"),
    ] {
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", PRESS_TAB]).arg(shop.path("script")).args(typed.split(' '));
        let run = crate::workshop::Run::of(&mut bash);
        assert_eq!(run.says_nothing().stdout, offered);
    }
}

#[test]
fn help_lists_the_flags_of_each_command() {
    let shop = Workshop::new();
    for (command, flag) in [
        ("build", "--max-level-cells"),
        ("find-path", "--batch"),
        ("info", "--mesh"),
        ("crowd", "--avoidance"),
        ("convert", "--lossy"),
        ("render", "--color"),
        ("bake", "--force"),
        ("validate", "ARTIFACT"),
        ("completions", "SHELL"),
    ] {
        assert!(
            shop.run(&format!("{command} --help")).succeeds().stdout.contains(flag),
            "{command}"
        );
    }
}
