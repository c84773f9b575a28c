use std::fs;

use marquetry_compiler::{MemoryInputs, Plan, Settings, Template, compile};

use crate::scratch::{RED, Scratch, flat, noise, on_canvas};

fn art() -> Scratch {
    let scratch = Scratch::new();
    scratch.png("art/tall.png", &on_canvas(&noise(6, 30, 1), [3, 2], [12, 34]));
    scratch.png("art/run_1.png", &noise(8, 8, 2));
    scratch.png("art/run_2.png", &noise(8, 8, 3));
    scratch
}

/// Its body starts on line 6.
fn template(language: &str, draws: &str, body: &str) -> String {
    format!("{{#\nextension = \"dat\"\nlanguage = \"{language}\"\ndraws = [{draws}]\n#}}\n{body}\n")
}

fn text(scratch: &Scratch, file: &str) -> String {
    String::from_utf8(scratch.read(file)).unwrap()
}

fn names_in(scratch: &Scratch, folder: &str) -> Vec<String> {
    scratch.files(folder).into_keys().collect()
}

/// What the body prints for `art` in Lua, without the opening comments.
fn printed(scratch: &Scratch, draws: &str, body: &str, flags: &str) -> String {
    scratch.write("t.jinja", template("lua", draws, body));
    scratch.run(&format!("pack art -o out/a.dat --template t.jinja {flags}"));
    text(scratch, "out/a.dat").lines().skip(2).collect()
}

#[test]
fn values_are_printed_in_the_declared_language() {
    let body = r#"{% macro name(it) %}{{ it.name }}{% endmacro %}{% set s = sprites[2] %}
        {{- name(s) }} {{ s.name ~ '"' }} {{ s.id | upper }} {{ s.size }} {{ s.pivot }} {{ s.borders }} {{ 4 / 2 }} {{ 1 < 2 }}"#;
    let expected = r#""tall" "tall\"" TALL 12, 34 0.1, 3 nil 2 true"#;
    assert_eq!(printed(&art(), r#""pivots""#, body, "--pivot 0.1,3px"), expected);
}

#[test]
fn what_a_template_does_not_declare_is_turned_off_refused_or_noted() {
    let (scratch, body) = (art(), "{% set piece = sprites[2].pieces[0] %}{{ piece.canvas }}; {{ piece.turns }}");
    assert_eq!(printed(&scratch, "", body, ""), "0, 0, 12, 34; 0");
    assert_eq!(printed(&scratch, r#""Trim", "turns""#, body, "--max-size 64x16"), "3, 2, 6, 30; 1");
    assert_eq!(printed(&scratch, r#""trim", "turns-counterclockwise""#, body, "--max-size 64x16"), "3, 2, 6, 30; 3");

    scratch.write("t.jinja", template("lua", "", ""));
    let pack = "pack art -o out/a.dat --template t.jinja";
    scratch.run(pack).says(&["--template t.jinja has no place for: animations"]);
    for flags in ["--rotate", "--mode dice", "--mode polygon", "--premultiply", "--texture webp", "--texture bc7"] {
        scratch.exits(2, &format!("{pack} {flags}")).says(&["--template t.jinja cannot draw"]);
    }
    scratch.exits(2, &format!("{pack} --stable")).says(&["is not read back"]);
    scratch.exits(2, &format!("{pack} --format pixi")).says(&["both write the manifest"]);
    scratch.exits(2, &format!("{pack} --template love")).says(&["both write the manifest"]);
}

#[test]
fn a_template_that_draws_pieces_gets_those_of_the_manifest() {
    let (scratch, body) =
        (art(), "{% for s in sprites %}{% for p in s.pieces %}{{ p.texels }};{% endfor %}{% endfor %}");
    scratch.png("art/blank.png", &flat(4, 4, [0; 4]));
    for mode in ["--mode dice", "--mode polygon"] {
        scratch.run(&format!("pack art -o own/a.json {mode}"));
        let pieces = scratch.atlas("own/a.json").sprites.into_iter().flat_map(|sprite| sprite.pieces);
        let expected = pieces.map(|it| it.texels).map(|it| format!("{}, {}, {}, {};", it.x, it.y, it.width, it.height));
        let draws = r#""pieces", "meshes", "turns", "trim""#;
        assert_eq!(printed(&scratch, draws, body, mode), expected.collect::<String>());
    }
}

#[test]
fn a_mistake_is_shown_with_its_line_and_nothing_is_written() {
    let scratch = art();
    scratch.write("other.txt", "text");
    let endless = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    let doubling = "{% set n = namespace(s='x') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}";
    for (source, phrases) in [
        ("no declaration".into(), ["line 1", "start with a comment"]),
        (template("cobol", "", ""), ["line 3", "\"cobol\" is none of"]),
        (template("lua", r#""turn""#, ""), ["line 4", "\"turn\" is none of turns"]),
        (template("lua", "trim", ""), ["line 4", "draws = [trim]"]),
        (template("lua", "", "").replace("dat", "../x"), ["line 2", "letters and digits"]),
        (template("lua", "", "\n{% for %}"), ["line 7", "syntax error"]),
        (template("lua", "", "{% if sprites[0].pivto %}{% endif %}"), ["line 6", "undefined"]),
        (template("lua", "", "{{ sprites[0] }}"), ["line 6", "print its parts"]),
        (template("c", "", "{{ sprites[0].pivot }}"), ["line 6", "this is none"]),
        (template("lua", "", r#"{% include "other.txt" %}"#), ["line 6", "unknown statement include"]),
        (template("lua", "", endless), ["line 6", "too many steps"]),
        (template("lua", "", doubling), ["line 6", "too much memory"]),
        (template("lua", "", "{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}"), ["line 6", "recursion"]),
        (
            template("lua", "", "{% set s = ('x' * 999999) | safe %}{% for a in range(70) %}{{ s }}{% endfor %}"),
            ["limit", "64 MiB"],
        ),
        (template("json", "", "{}"), ["print {{ mark }}", "JSON"]),
    ] {
        scratch.write("t.jinja", source);
        scratch.exits(1, "pack art -o out/a.json --template t.jinja").says(&["t.jinja"]).says(&phrases);
        assert!(!scratch.path("out").exists());
    }
    scratch.exits(1, "pack art -o out/a.json --template lua").says(&["no such template", "love"]);
}

#[test]
fn in_every_language_a_later_run_knows_its_own_files() {
    for language in ["c", "csharp", "javascript", "json", "lua", "python", "text", "typescript", "xml"] {
        let scratch = art();
        let mark = if ["json", "text"].contains(&language) { "{{ mark }}" } else { "" };
        scratch.write("t.jinja", template(language, "", &format!("{{{{ pages | length }}}}\n{mark}")));
        scratch.run("pack art -o out/a--b.json --template t.jinja --max-size 16x36 --scales 1,0.5");
        assert!(scratch.path("out/a--b-1.png").exists() && scratch.path("out/a--b@0.5x.dat").exists());
        scratch.run("pack art -o out/a--b.json --template t.jinja");
        assert_eq!(names_in(&scratch, "out"), ["a--b-0.png", "a--b.dat"], "{language}");

        scratch.write("out/a--b.bak", scratch.read("out/a--b.dat"));
        scratch.run("pack art -o out/a--b.json");
        assert_eq!(names_in(&scratch, "out"), ["a--b-0.png", "a--b.bak", "a--b.json"], "{language}");
    }
}

#[test]
fn names_go_beside_any_manifest_and_leave_with_their_template() {
    let scratch = art();
    scratch.write("out/a.ts", "mine");
    let pack = "pack art -o out/a.json --format pixi --template TypeScript";
    scratch.exits(1, pack).says(&["a.ts", "--force"]);
    scratch.run(&format!("{pack} --force --scales 1,2"));
    scratch.png("art/new.png", &flat(2, 2, RED));
    scratch.run(pack);
    assert!(text(&scratch, "out/a.ts").contains("\"new\""));
    scratch.run("verify out/a.json art");
    assert_eq!(names_in(&scratch, "out"), ["a-0.png", "a.json", "a.ts"]);

    // Neither a bundle of the same name nor an atlas that is named like a copy takes the file for its own.
    scratch.write("out/b.ts", scratch.read("out/a.ts"));
    scratch.run("pack art -o out/a.marq");
    scratch.run("pack art -o out/b.json");
    assert!(scratch.path("out/a.ts").exists() && scratch.path("out/b.ts").exists());
    scratch.run("pack art -o out/a.json --template love --template typescript");
    scratch.run("pack art -o out/a.json");
    assert!(!scratch.path("out/a.ts").exists() && !scratch.path("out/a.lua").exists());
    scratch.run("pack art -o out/a.marq --template typescript");
    assert!(scratch.path("out/a.ts").exists());
}

#[test]
fn a_template_is_an_input_of_its_job() {
    let scratch = art();
    let project = "[[atlas]]\ninputs = [\"../art\"]\noutput = \"out/a.json\"\nexclude = \"*.jinja\"\n";
    scratch.write("game/marquetry.toml", format!("{project}template = ['kit\\t.jinja', \"typescript\"]\n"));
    scratch.write("game/kit/t.jinja", template("lua", "", "first"));
    scratch.run("build game --depfile a.d");
    assert!(text(&scratch, "a.d").starts_with("game/out/a.dat:") && text(&scratch, "a.d").contains("game/kit/t.jinja"));
    scratch.run("build game --check");

    scratch.write("game/kit/t.jinja", format!("\u{FEFF}{}", template("lua", "", "second")).replace('\n', "\r\n"));
    scratch.exits(1, "build game --check");
    scratch.run("build game");
    assert!(text(&scratch, "game/out/a.dat").ends_with("\nsecond\n"));

    scratch.png("art/run_1.png", &noise(8, 8, 9));
    scratch.run("build game").says(&["repainted"]);
    fs::remove_dir_all(scratch.path("game/.marquetry")).unwrap();
    scratch.run("build game --check");
    assert_eq!(names_in(&scratch, "game/out"), ["a-0.png", "a.dat", "a.ts"]);
}

#[test]
fn a_template_is_never_overwritten() {
    let (scratch, source) = (art(), template("lua", "", ""));
    scratch.write("t.dat", &source);
    scratch.exits(1, "pack art -o t.dat --template t.dat --force");
    let table =
        |output, template| format!("[[atlas]]\ninputs = ['art']\noutput = '{output}'\ntemplate = '{template}'\n");
    scratch.write("u.jinja", &source);
    scratch.write("marquetry.toml", table("a.dat", "t.dat") + &table("t.dat", "u.jinja"));
    scratch.exits(1, "build --force");
    assert_eq!(text(&scratch, "t.dat"), source);
}

#[test]
fn compiling_in_memory_gives_the_same_bytes() {
    let (scratch, source) = (art(), template("xml", "", "<a n='{{ sprites[0].name }}'/>"));
    scratch.write("t.jinja", &source);
    scratch.run("pack art -o out/a.dat --template t.jinja --template typescript");

    let (mut inputs, mut settings) = (MemoryInputs::default(), Settings::default());
    scratch.files("art").into_iter().for_each(|(name, bytes)| inputs.insert(name, bytes));
    settings.templates = vec![Template::named("t.jinja")];
    assert!(Plan::new(&settings, "a.json").is_err_and(|error| error.to_string().contains("from_text")));
    settings.templates = vec![Template::from_text("mine", &source).unwrap(), Template::named("typescript")];
    let compiled = compile(&inputs, &Plan::new(&settings, "a.dat").unwrap(), None, &()).unwrap();
    assert!(
        compiled.files.into_iter().map(|(path, bytes)| (path.display().to_string(), bytes)).eq(scratch.files("out"))
    );
}

#[cfg(unix)]
#[test]
fn the_c_header_compiles_without_warnings_and_keeps_awkward_names() {
    use std::{env, process::Command};

    let scratch = art();
    let awkward = ["a b", "a-b", "A_B", "9 lives", "x*/y", "wh??/at", "say \"hi\"", "木の葉1x", "int", "%s"];
    for (seed, name) in (10..).zip(awkward) {
        scratch.png(&format!("art/{name}.png"), &noise(3, 5, seed));
    }
    scratch.run("pack art -o own/a.json");
    scratch.run("pack art -o 2-ui.h --template c --max-size 64x16 --pivot tall=1.5,2px");
    scratch.run("pack art -o plain.h --template c --no-sequences");
    scratch.write(
        "main.c",
        r#"#include <stdio.h>
        #include "2-ui.h"
        #include "2-ui.h"
        #include "plain.h"
        int main(void) {
            const marquetry_sprite *s = &_2_ui_sprites[_2_UI_SPRITE_TALL];
            const marquetry_animation *run = &_2_ui_animations[_2_UI_ANIMATION_RUN];
            printf("%s %dx%d %d ", _2_ui_pages[0].file, s->w, s->h, s->turned);
            printf("%d,%d %dx%d %g ", s->offset_x, s->offset_y, s->width, s->height, s->pivot_x);
            printf("%s %d %d\n", _2_ui_sprites[run->frames[1].sprite].name, run->frame_count, run->loops);
            for (int i = 0; i < PLAIN_NUM_SPRITES; i++) puts(plain_sprites[i].name);
            return 0;
        }
        "#,
    );
    let mut compiler = Command::new(env::var_os("CC").unwrap_or("cc".into()));
    compiler.args("-std=c99 -pedantic -Wall -Wextra -Werror main.c -o main".split(' ')).current_dir(scratch.path(""));
    let compiled = compiler.output().unwrap();
    assert!(compiled.status.success(), "{}", String::from_utf8_lossy(&compiled.stderr));

    let output = String::from_utf8(Command::new(scratch.path("main")).output().unwrap().stdout).unwrap();
    let (first, names) = output.split_once('\n').unwrap();
    assert_eq!(first, "2-ui-0.png 30x6 1 3,2 12x34 1.5 run_2 2 1");
    assert!(names.lines().eq(crate::scratch::names(&scratch.atlas("own/a.json"))), "{names}");
}
