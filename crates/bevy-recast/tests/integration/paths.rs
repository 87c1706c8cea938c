//! Paths by system parameter and by message.

use crate::game::*;

#[test]
fn a_request_gets_one_result_which_is_what_the_query_gives() {
    let (mut game, navmesh) = Game::with_floor();
    let requester = game.spawn_wall(-3.0);
    game.wait_for::<NavmeshReady>();
    let request = FindPathRequest { requester, start: WEST, goal: EAST, navmesh: Some(navmesh) };
    game.0.world_mut().write_message(request);
    let [result] = &game.frame::<FindPathResult>()[..] else { panic!() };
    assert_eq!((result.request, &result.path), (request, &game.path(WEST, EAST, None)));
    assert!(game.frame::<FindPathResult>().is_empty());

    // Round the wall's end at z = 4, by the agent's radius and up to a cell more.
    let path = result.path.as_ref().unwrap();
    assert_eq!(path.status, PathStatus::Full);
    assert!((21.9..22.8).contains(&path.length), "{}", path.length);
}

#[test]
fn a_query_says_when_it_is_too_early_or_makes_no_sense() {
    assert_eq!(Game::new().path(WEST, EAST, None), Err(NavmeshError::NotReady));
    let (mut game, _) = Game::with_floor();
    let other = game.spawn(());
    assert_eq!(game.path(WEST, EAST, Some(other)), Err(NavmeshError::NotReady));
    assert!(game.path(WEST, Vec3::NAN, None).unwrap_err().to_string().contains("goal"));

    let point = game.ask(|query| query.random_point(7, None)).unwrap();
    assert_eq!(game.path(WEST, point, None).unwrap().status, PathStatus::Full);
}
