//! The real binary, in a scratch folder.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

use crate::{GPU, maps::osm};

/// Standard output and standard error.
#[track_caller]
fn exits(code: i32, folder: &Path, words: &str) -> [String; 2] {
    let mut command = Command::new(env!("CARGO_BIN_EXE_marquetry-traffic"));
    let output = command
        .current_dir(folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .args(words.split(' '))
        .output()
        .unwrap();
    let texts = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(output.status.code(), Some(code), "{words}\n{}", texts[1]);
    texts
}

#[test]
fn a_trace_has_a_row_for_each_car_and_second_and_follows_the_seed() {
    let folder = tempfile::tempdir().unwrap();
    let trace = |seed: u32| {
        let words = format!("grid:2 --cars 20 --headless --seconds 200 --seed {seed} --trace out/t.csv --json");
        let summary: Value = serde_json::from_str(&exits(0, folder.path(), &words)[0]).unwrap();
        assert_eq!(summary["cars"], 20);
        assert!(["arrivals", "longest_wait_s", "updates_per_s"].iter().all(|key| summary[key].as_f64().unwrap() > 0.0));
        fs::read_to_string(folder.path().join("out/t.csv")).unwrap()
    };
    let first = trace(1);
    assert!(
        first.starts_with("t,car,x,y,heading,length,width,level,height,pitch,speed,kind\n1,0,")
            && first.lines().count() == 1 + 20 * 200
    );
    assert!(first == trace(1) && first != trace(2));
}

#[test]
fn a_screenshot_shows_the_followed_car_in_either_shape() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/models/car.glb"),
        folder.path().join("car.glb"),
    )
    .unwrap();
    let picture = |flags: &str| {
        exits(0, folder.path(), &format!("grid:2 --cars 1 --follow 0 --seconds 2 --screenshot town.png{flags}"));
        marquetry_pixels::decode_still(&fs::read(folder.path().join("town.png")).unwrap()).unwrap()
    };
    let (built_in, model) = (picture(""), picture(" --model car.glb"));
    let differing = (0..800)
        .flat_map(|y| (0..1280).map(move |x| (x, y)))
        .filter(|&(x, y)| built_in.pixel(x, y) != model.pixel(x, y));
    let offsets: Vec<u32> = differing.map(|(x, y)| x.abs_diff(640).max(y.abs_diff(400))).collect();
    assert!(offsets.len() > 200 && offsets.iter().all(|&offset| offset < 120));
}

#[test]
fn a_parked_obstacle_is_drawn_where_the_camera_looks_and_no_car_is_ever_in_it() {
    let folder = tempfile::tempdir().unwrap();
    let flags = "--cars 40 --seconds 300 --obstacle 100,-5.25,0,6,2 --obstacle -900,0,0,1,1 --look-at 100,-5.25";
    let [_, stderr] =
        exits(0, folder.path(), &format!("grid:2 {flags} --distance 30 --yaw -45 --trace t.csv --screenshot s.png"));
    assert!(stderr.contains("no road is near the obstacle at -900,0") && !stderr.contains("at 100"), "{stderr}");
    let picture = marquetry_pixels::decode_still(&fs::read(folder.path().join("s.png")).unwrap()).unwrap();
    let [red, green, blue, _] = picture.pixel(640, 390);
    assert!(red > 150 && green < 150 && blue < 80, "{red} {green} {blue}");

    let trace = fs::read_to_string(folder.path().join("t.csv")).unwrap();
    let places = trace
        .lines()
        .skip(1)
        .map(|row| row.split(',').skip(2).take(2).map(|it| it.parse().unwrap()).collect::<Vec<f32>>());
    let beside: Vec<f32> = places.filter(|at| (at[0] - 100.0).abs() < 5.0 && at[1] < 0.0).map(|at| at[1]).collect();
    assert!(beside.len() > 5 && beside.iter().all(|&y| y > -3.3), "{beside:?}");
}

#[test]
fn the_roads_are_exported_as_a_model_that_only_another_export_replaces() {
    let folder = tempfile::tempdir().unwrap();
    exits(0, folder.path(), "grid:2 --seconds 0 --export-roads roads.glb");
    exits(0, folder.path(), "grid:3 --seconds 0 --export-roads roads.glb");
    let source = marquetry_gltf::Model::open(folder.path().join("roads.glb")).unwrap();
    let bounds = marquetry_gpu::Model::new(&GPU.device, &GPU.queue, &source).unwrap().bounds();
    let corners = [bounds.min[0], bounds.max[0], bounds.min[2], bounds.max[2]];
    assert!(
        corners.iter().zip([-8.4, 408.4, -408.4, 8.4]).all(|(is, expected)| (is - expected).abs() < 0.5),
        "{bounds:?}"
    );

    fs::copy(
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/models/car.glb"),
        folder.path().join("car.glb"),
    )
    .unwrap();
    assert!(exits(1, folder.path(), "grid:2 --export-roads car.glb")[1].contains("is in the way"));
    assert!(
        exits(1, folder.path(), "grid:2 --export-roads car.glb --model BUS=car.glb --force")[1].contains("is an input")
    );
}

#[test]
fn failures_say_why_and_leave_an_earlier_trace() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    write("paths.osm", &osm(&[1, 2, 3], "highway=footway"));
    write("cut.osm", &osm(&[1, 2, 3], "highway=primary")[..150]);
    let earlier = "t,car,x,y,heading,length,width,level\r\n1,0,0,0,0,4,2,0\r\n";
    write("t.csv", earlier);
    let cases = [
        (1, "grid:2 --cars 5000", "more than these roads hold"),
        (1, "paths.osm", "paths.osm: there are no roads"),
        (1, "cut.osm", "cut.osm: the XML is damaged"),
        (1, "gone.osm", "gone.osm: cannot be read"),
        (1, "t.csv", "is an input"),
        (1, "grid:2 --model cut.osm", "cut.osm: "),
        (1, "grid:2 --model lorry=a.glb", "are car, small, van, bus"),
        (2, "grid:x", "from 2 to 300"),
        (2, "grid:2 --obstacle 1,2,3", "5 numbers"),
        (2, "grid:2 --obstacle 1,2,NaN,4,2", "5 numbers"),
        (2, "grid:2 --obstacle 1,2,0,-4,2", "from 0 to 100 m"),
        (2, "grid:2 --drive", "cannot be used with"),
    ];
    for (code, words, message) in cases {
        let [_, stderr] = exits(code, folder.path(), &format!("{words} --trace t.csv"));
        assert!(stderr.contains(message), "{stderr}");
    }
    assert_eq!(fs::read_to_string(folder.path().join("t.csv")).unwrap(), earlier);
    assert!(exits(1, folder.path(), "grid:2")[1].contains("--headless"));
}

#[test]
fn only_an_earlier_trace_or_screenshot_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, map) = (folder.path(), osm(&[1, 2, 3], "highway=primary"));
    for name in ["town.osm", "costs.csv", "photo.png"] {
        fs::write(folder.join(name), &map).unwrap();
    }
    let [_, stderr] = exits(1, folder, "grid:2 --trace costs.csv --screenshot photo.png");
    assert!(stderr.contains("costs.csv: is in the way") && stderr.contains("photo.png: is in the way"), "{stderr}");
    assert!(exits(1, folder, "town.osm --trace new/../town.osm --force")[1].contains("is an input"));
    assert!(folder.read_dir().unwrap().all(|file| fs::read_to_string(file.unwrap().path()).unwrap() == map));

    exits(0, folder, "grid:2 --seconds 1 --trace costs.csv --force");
    exits(0, folder, "grid:2 --seconds 2 --trace costs.csv");
    exits(1, folder, "grid:2 --seconds 2 --screenshot costs.csv");
}
