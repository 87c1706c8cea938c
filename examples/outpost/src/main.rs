//! A garrison builds an outpost with a locked gate. Goblins find the drain, and an ogre breaks the
//! wall. A cart crosses the field meanwhile, and the game is saved and loaded halfway.
//!
//! `cargo run --release -p outpost [PICTURE.svg]` tells the story, and draws it if given a file.

mod picture;

use std::collections::BTreeMap;
use std::error::Error;

use waymark_scene::{
    AgentId, AgentProfile, Area, Bounds, CrowdEvent, CrowdEventKind, Geometry, Item, ItemId,
    MoveState, Obstacle, Transform, Vec3, World, WorldEvent,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAME: f32 = 1.0 / 60.0;
const FRAMES: u32 = 20 * 60;

/// Each kind's name, radius and height.
const KINDS: [(&str, f32, f32); 3] =
    [("guard", 0.4, 1.8), ("goblin", 0.2, 1.0), ("ogre", 1.0, 3.0)];

/// Each wall's least x and z, and its greatest. They leave a gateway in the west and a drain in the south.
const WALLS: [[f32; 4]; 6] = [
    [25.0, 10.0, 26.0, 18.0],
    [25.0, 22.0, 26.0, 30.0],
    [25.0, 10.0, 45.0, 11.0],
    [25.0, 29.0, 38.0, 30.0],
    [38.8, 29.0, 45.0, 30.0],
    EAST_WALL,
];
const EAST_WALL: [f32; 4] = [44.0, 10.0, 45.0, 30.0];

/// The game's own number for the wall that it waits for.
const LAST_WALL: u64 = 6;

fn main() -> Result<()> {
    let game = play(Some(FRAMES / 2))?;
    if let Some(file) = std::env::args_os().nth(1) {
        std::fs::write(file, picture::draw(&game.world, &game.walkers)?)?;
    }
    Ok(())
}

struct Game {
    world: World,
    cart: ItemId,
    /// The east wall, while it stands.
    east_wall: Option<ItemId>,
    walkers: BTreeMap<AgentId, Walker>,
}

struct Walker {
    kind: &'static str,
    trail: Vec<Vec3>,
}

fn play(save_at: Option<u32>) -> Result<Game> {
    let mut game = Game::new()?;
    for frame in 0..FRAMES {
        if Some(frame) == save_at {
            // Items and agents keep their ids, so the rest of the game needs no change.
            let bytes = game.world.to_bytes()?;
            game.world = World::from_bytes(&bytes)?;
            println!("{:4.1} s: saved and loaded {} kB", frame as f32 * FRAME, bytes.len() / 1000);
        }
        game.frame(frame)?;
    }
    Ok(game)
}

fn wall([west, north, east, south]: [f32; 4]) -> Geometry {
    Geometry::cuboid([west, 0.0, north], [east, 3.5, south])
}

impl Game {
    fn new() -> Result<Self> {
        let mut world = World::new();
        for (kind, radius, height) in KINDS {
            world.add(Bounds::everywhere(kind).with_agent(AgentProfile::sized(radius, height)))?;
        }
        world.add(Geometry::cuboid([0.0, -1.0, 0.0], [64.0, 0.0, 40.0]))?;
        world.add(Area::new("gate", [24.5, -1.0, 17.5], [26.5, 2.0, 22.5]).with_key("garrison"))?;
        let cart = world.add(Obstacle::new([-1.0, 0.0, -2.0], [1.0, 1.5, 2.0]))?;
        world.update()?;
        Ok(Self { world, cart, east_wall: None, walkers: BTreeMap::new() })
    }

    fn frame(&mut self, frame: u32) -> Result<()> {
        let time = frame as f32 * FRAME;
        if let Some(&plan) = WALLS.get(frame as usize / 30).filter(|_| frame.is_multiple_of(30)) {
            let built =
                self.world.add(Item::from(wall(plan)).with_user_data(u64::from(frame / 30 + 1)))?;
            self.east_wall = Some(built).filter(|_| plan == EAST_WALL);
        }
        self.world.set_transform(self.cart, Transform::at([14.0, 0.0, 12.0 + 1.2 * time]))?;
        self.breach_if_the_ogre_is_there(time)?;
        self.world.step(FRAME)?;

        for event in self.world.events() {
            match event {
                WorldEvent::ItemApplied { user_data: LAST_WALL, .. } => {
                    println!("{time:4.1} s: the outpost stands");
                    self.send_everybody()?;
                }
                WorldEvent::ItemFailed { reason, .. } => return Err(reason.into()),
                WorldEvent::Crowd(CrowdEvent { agent, kind, .. }) => {
                    let who =
                        format!("{time:4.1} s: {} {}", self.walkers[&agent].kind, agent.index());
                    match kind {
                        CrowdEventKind::Arrived => println!("{who} is in"),
                        CrowdEventKind::Unreachable => println!("{who} finds no way in"),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        for agent in self.world.crowd().agents().filter(|_| frame.is_multiple_of(6)) {
            self.walkers.entry(agent.id()).and_modify(|walker| walker.trail.push(agent.get_pos()));
        }
        Ok(())
    }

    fn send_everybody(&mut self) -> Result<()> {
        for rank in [0.0, 1.0, 2.0, 3.0] {
            let guard =
                self.send("guard", [3.0, 0.0, 14.0 + 3.0 * rank], [30.0, 0.0, 14.0 + 3.5 * rank])?;
            self.world.crowd_mut().set_keys(guard, ["garrison"])?;
            self.send("goblin", [4.0, 0.0, 28.0 + 3.0 * rank], [33.0 + 1.5 * rank, 0.0, 25.0])?;
        }
        self.send("ogre", [60.0, 0.0, 3.0], [40.0, 0.0, 19.0]).map(drop)
    }

    fn send(&mut self, kind: &'static str, from: [f32; 3], to: [f32; 3]) -> Result<AgentId> {
        let agent = self.world.add_agent(kind, from)?;
        self.world.crowd_mut().move_to(agent, to)?;
        self.walkers.insert(agent, Walker { kind, trail: Vec::new() });
        Ok(agent)
    }

    /// One who finds no way goes as near as it can, and walks on by itself when a way opens.
    fn breach_if_the_ogre_is_there(&mut self, time: f32) -> Result<()> {
        let waiting = self.world.crowd().agents().find(|agent| {
            self.walkers[&agent.id()].kind == "ogre" && agent.move_state() == MoveState::Unreachable
        });
        let Some(z) = waiting.map(|ogre| ogre.get_pos().z) else { return Ok(()) };
        let Some(standing) = self.east_wall.take() else { return Ok(()) };
        // These three appear together, so there is never a gap but the breach.
        let [west, north, east, south] = EAST_WALL;
        self.world.remove(standing)?;
        self.world.add(wall([west, north, east, z - 2.0]))?;
        self.world.add(wall([west, z + 2.0, east, south]))?;
        println!("{time:4.1} s: the ogre breaks the wall");
        Ok(())
    }
}

#[test]
fn each_kind_gets_in_by_its_own_way_with_or_without_the_save() {
    let game = play(Some(FRAMES / 2)).unwrap();
    assert!(game.world.crowd().agents().all(|agent| agent.move_state() == MoveState::Arrived));
    assert_eq!(game.walkers.len(), 9);
    for Walker { kind, trail } in game.walkers.values() {
        let is_inside = |at: &&Vec3| (25.5..44.5).contains(&at.x) && (10.5..29.5).contains(&at.z);
        let way_in = match *kind {
            "guard" => Vec3::new(25.5, 0.0, 20.0),
            "goblin" => Vec3::new(38.4, 0.0, 29.5),
            _ => Vec3::new(44.5, 0.0, 19.0),
        };
        assert!(trail.iter().find(is_inside).unwrap().distance(way_in) < 2.0, "{kind}");
    }
    assert_eq!(game.world.crowd().state_hash(), play(None).unwrap().world.crowd().state_hash());
}
