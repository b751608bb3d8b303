//! The examples that the 0.2.0 reference shows. Every later release must compile and pass them.

type TestResult = Result<(), Box<dyn std::error::Error>>;

#[test]
fn bfs_closest_example() -> TestResult {
    use maze_bfs::{Maze, Order, bfs};

    let maze: Maze = "S..#E".parse()?;
    let route = bfs::closest(&maze, maze.goals(), None, Order::default())?;
    assert_eq!(route.unwrap().to_string(), "RR");
    Ok(())
}

#[test]
fn bfs_collect_example() -> TestResult {
    use maze_bfs::{Cell, Maze, Order, bfs};

    let maze: Maze = "..S.E.".parse()?;
    let route = bfs::collect(&maze, [Cell::new(0, 5), Cell::new(0, 1)], None, Order::default())?;
    assert_eq!(route.to_string(), "LRRRRL");
    Ok(())
}

#[test]
#[cfg(feature = "count")]
fn bfs_count_paths_example() -> TestResult {
    use maze_bfs::{Maze, bfs};

    let maze: Maze = "S..\n...\n..E".parse()?;
    assert_eq!(bfs::count_paths(&maze, None)?.to_string(), "6");
    Ok(())
}

#[test]
fn bfs_depth_first_example() -> TestResult {
    use maze_bfs::{Maze, Order, bfs};

    let maze: Maze = "5 0\n8 0".parse()?;
    let route = bfs::depth_first(&maze, Order::default(), |_| ())?;
    assert_eq!(route.unwrap().to_string(), "RDL");
    Ok(())
}

#[test]
fn bfs_distances_example() -> TestResult {
    use maze_bfs::{Cell, Maze, bfs};

    let maze: Maze = "5 0 1\n1 0 8".parse()?;
    let distances = bfs::distances(&maze)?;
    assert_eq!(distances.to(Cell::new(1, 1)), Some(2));
    assert_eq!(distances.to(Cell::new(0, 2)), None);
    Ok(())
}

#[test]
fn bfs_explain_example() -> TestResult {
    use maze_bfs::{Cell, Maze, Wall, bfs};

    let maze: Maze = "5 0 1 8".parse()?;
    let why = bfs::explain(&maze)?;
    assert_eq!((why.reachable, why.closest), (2, Cell::new(0, 1)));
    assert_eq!(why.walls, [Wall::Cell(Cell::new(0, 2))]);
    Ok(())
}

#[test]
fn bfs_index_example() -> TestResult {
    use maze_bfs::{Cell, Diagonals, Grid, bfs::Index};

    let grid = Grid::from_fn(100, 100, |cell| cell.col != 50 || cell.row == 99)?;
    let index = Index::new(&grid, Some(Diagonals::default()))?;
    let length = std::thread::scope(|scope| {
        scope.spawn(|| index.length(Cell::new(98, 48), Cell::new(98, 52))).join().unwrap()
    })?;
    assert_eq!(length.unwrap().to_string(), "4.82842712");
    Ok(())
}

#[test]
fn bfs_solve_example() -> TestResult {
    use maze_bfs::{Maze, Order, bfs};

    let maze: Maze = "5 0 1\n1 0 8".parse()?;
    let route = bfs::solve(&maze, Order::default())?.expect("there is a path");
    assert_eq!(route.to_string(), "RDR");
    Ok(())
}

#[test]
fn bfs_solve_with_example() -> TestResult {
    use maze_bfs::{Cost, Diagonals, Maze, Order, bfs};

    let maze: Maze = "S...\n.#..\n...E".parse()?;
    let route = bfs::solve_with(&maze, Some(Diagonals::default()), Order::default())?.unwrap();
    assert_eq!((route.steps(), route.length(Cost::Octile).to_string()), (4, "4.41421356".into()));
    Ok(())
}

#[test]
fn bfs_breadth_first_example() -> TestResult {
    use maze_bfs::{Maze, Order, bfs};

    let maze: Maze = "5 0 0\n0 1 8".parse()?;
    let mut visited = 0;
    let route = bfs::breadth_first(&maze, Order::default(), |_| visited += 1)?;
    assert_eq!((route.unwrap().steps(), visited), (3, 5));
    Ok(())
}

#[test]
fn bfs_searcher_example() -> TestResult {
    use maze_bfs::{Cell, Grid, Order, bfs::Searcher};

    let grid = Grid::from_fn(100, 100, |cell| cell.col != 50 || cell.row == 99)?;
    let mut searcher = Searcher::new(&grid)?;
    assert_eq!(searcher.steps(Cell::new(0, 49), &[Cell::new(0, 51)])?, Some(200));
    let route = searcher.route(Cell::new(0, 0), &[Cell::new(1, 1)], Order::default())?;
    assert_eq!(route.unwrap().to_string(), "RD");
    Ok(())
}

#[test]
fn bfs_via_example() -> TestResult {
    use maze_bfs::{Cell, Maze, Order, bfs};

    let maze: Maze = "S..E\n.##.\n....".parse()?;
    let route = bfs::via(&maze, &[Cell::new(2, 0)], None, Order::default())?;
    assert_eq!(route.to_string(), "DDRRRUU");
    Ok(())
}

#[test]
fn bfs_visits_example() -> TestResult {
    use maze_bfs::{Cell, Maze, Order, bfs};

    let maze: Maze = "5 0 8".parse()?;
    let mut visits = bfs::Visits::new(maze.grid())?;
    bfs::depth_first(&maze, Order::default(), |cell| visits.record(cell))?;
    assert_eq!((visits.count(), visits.rank(Cell::new(0, 1))), (3, Some(1)));
    Ok(())
}

#[test]
fn check_module_example() -> TestResult {
    use maze_bfs::Maze;
    use maze_bfs::check::Grader;

    let maze: Maze = "5 0\n0 8".parse()?;
    let grader = Grader::new(&maze)?;
    assert_eq!(grader.grade("down, right").name(), "optimal");
    assert_eq!(grader.grade("Let me see.\n<answer>(0,1) (1,1)</answer>").name(), "optimal");
    assert_eq!(grader.grade("RR").to_string(), "invalid: move 2 to 0,2 goes off the grid");
    Ok(())
}

#[test]
fn generate_module_example() -> TestResult {
    use maze_bfs::generate::{Algorithm, Recipe};

    let recipe = Recipe::new(11, 21, Algorithm::Wilson { loops: 0.0 })?;
    let maze = recipe.make(7)?;
    assert_eq!(maze, recipe.make(7)?);
    assert!(maze_bfs::bfs::steps(&maze)?.is_some());
    Ok(())
}

#[test]
fn generate_request_example() -> TestResult {
    use maze_bfs::generate::{Algorithm, Ends, Recipe, Request};

    let recipe = Recipe::new(21, 21, Algorithm::Prim { loops: 0.0 })?;
    let request = Request { ends: Ends::Random, steps: 30..=30, ..Request::new(recipe) };
    let (maze, _seed) = request.make(7, |_| true)?;
    assert_eq!(maze.solve()?.unwrap().steps(), 30);
    Ok(())
}

#[test]
fn lib_module_example() -> TestResult {
    use maze_bfs::Maze;

    let maze = Maze::from_rows([[5, 0, 1], [1, 0, 8]])?;
    if let Some(route) = maze.solve()? {
        assert_eq!(route.to_string(), "RDR");
        for cell in &route {
            println!("{},{}", cell.row, cell.col);
        }
    }
    Ok(())
}

#[test]
fn second_lib_module_example() -> TestResult {
    use maze_bfs::{Maze, Order, bfs, print};

    let maze: Maze = "\
    5 0 1
    1 0 8"
        .parse()?;
    let route = bfs::solve(&maze, Order::default())?;
    assert_eq!(route.as_ref().map(|route| route.steps()), Some(3));
    print::path::text(&mut std::io::stdout(), route.as_ref())?;
    Ok(())
}

#[test]
fn maze_length_example() -> TestResult {
    use maze_bfs::Length;

    let (near, far) = (Length { units: 0, roots: 70 }, Length { units: 99, roots: 0 });
    assert!(near < far);
    assert_eq!((near.to_string(), far.to_string()), ("98.99494937".into(), "99".into()));
    Ok(())
}

#[test]
fn maze_maze_example() -> TestResult {
    use maze_bfs::{Cell, Maze};

    let maze = Maze::from_rows([[5, 0, 1], [1, 0, 8]])?;
    assert_eq!(
        maze,
        Maze::from_fn(2, 3, (0, 0), (1, 2), |at| at.col == 1 || at.col == 2 * at.row)?
    );
    assert!(maze.is_goal(Cell::new(1, 2)));
    Ok(())
}

#[test]
fn maze_order_example() -> TestResult {
    use maze_bfs::{Move, Order};

    let order: Order = "DRUL".parse()?;
    assert_eq!(order.moves()[0], Move::Down);
    Ok(())
}

#[test]
fn maze_notation_example() -> TestResult {
    use maze_bfs::{Cell, Notation};

    let notation = Notation { xy: true, one_based: true };
    assert_eq!(notation.show(Cell::new(0, 4)).to_string(), "5,1");
    Ok(())
}

#[test]
fn maze_to_rooms_example() -> TestResult {
    let cells: maze_bfs::Maze = "#####\n#S.E#\n#####".parse()?;
    assert_eq!(cells.to_rooms()?.solve()?.unwrap().steps(), 1);
    Ok(())
}

#[test]
fn parse_read_example() -> TestResult {
    use maze_bfs::{Cell, parse};

    let options = parse::Options { walls: vec!["0".into()], ..Default::default() };
    let maze = parse::read("S,1\n0,E".as_bytes(), &options)?;
    assert!(!maze.grid().is_open(Cell::new(1, 0)));
    Ok(())
}

#[test]
fn parse_read_each_example() -> TestResult {
    use maze_bfs::parse;

    let mut steps = Vec::new();
    parse::read_each("S.E\n\nS#E\n...".as_bytes(), &Default::default(), |reading| {
        steps.push(reading.unwrap().maze.solve().unwrap().map(|route| route.steps()));
    });
    assert_eq!(steps.len(), 2);
    Ok(())
}

#[test]
fn print_module_example() -> TestResult {
    use maze_bfs::{Maze, Order, bfs, print};

    let maze: Maze = "5 0 1\n1 0 8".parse()?;
    let route = bfs::solve(&maze, Order::default())?;
    let mut out = Vec::new();
    print::path::text(&mut out, route.as_ref())?;
    assert_eq!(out, b"Path:\n(0,1) (1,1) (1,2) \ntotal steps:3\n");
    Ok(())
}

#[test]
#[cfg(feature = "pictures")]
fn print_picture_example() -> TestResult {
    use maze_bfs::print::picture::{self, Scene};
    use maze_bfs::{Maze, Order, bfs};

    let maze: Maze = "5 0 1\n1 0 8".parse()?;
    let route = bfs::solve(&maze, Order::default())?;
    let mut out = Vec::new();
    picture::terminal(&mut out, &Scene { route: route.as_ref(), ..Scene::new(&maze) }, 80, false)?;
    assert_eq!(String::from_utf8(out)?, "S ↓ ██\n██→ G\n");
    Ok(())
}
