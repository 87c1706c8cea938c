//! The state after a frame as JSON, for a scripted run to aim its clicks by and to check.

use serde_json::{Map, Value, json};

use super::App;

impl App {
    pub(super) fn report(&self) -> String {
        let (demo, rect) = (&self.demo, self.panels.rect);
        let widgets: Map<_, _> =
            self.tags.iter().map(|(name, at)| (name.to_string(), json!([at.x, at.y]))).collect();
        let routes = demo.tools.path.routes.iter();
        let paths =
            routes.map(|route| json!({ "length": route.length, "partial": route.is_partial }));
        let camera = self.panels.orbit.map(|orbit| {
            json!({ "eye": orbit.eye().to_array(), "axes": orbit.screen_axes().map(|axis| axis.to_array()) })
        });
        let report = json!({
            "frame": self.frames,
            "settled": self.is_settled(),
            "level": demo.level.name,
            "bakes": demo.log.iter().filter(|(_, line)| line.starts_with("Baked")).count(),
            "polygons": demo.world.as_ref().map(|world| world.summary.polygons),
            "paths": Value::from_iter(paths),
            "obstacles": demo.markup.obstacles.len(),
            "agents": demo.tools.crowd.agents().count(),
            "arrived": demo.tools.crowd.arrived(),
            "progress": demo.progress(),
            "notice": demo.notice,
            "problem": demo.problem,
            "widgets": widgets,
            "picture": { "x": rect.center().x, "y": rect.center().y, "height": rect.height() },
            "camera": camera,
        });
        report.to_string()
    }
}
