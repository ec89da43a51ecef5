//! FastAPI's routes, which libraries turn into tools.

use crate::common::{listed, properties, repository, texts};
use mcp_vet_engine::facts::Reading;
use serde_json::json;

const PORTS: &str = "router = APIRouter(prefix='/ports', tags=['ports'])
@router.get('/{id:int}')
def read_port(id: int):
    '''Gives a port.'''
@router.delete('/', operation_id='close_ports', summary='Close', description='Closes all.')
def other(): pass
@router.get('/inner', include_in_schema=False)
def inner(): pass";

const READ_PORT: &str = "read_port_v1_ports__id__get: Read Port\n\nGives a port.";
const CLOSE_PORTS: &str = "close_ports: Close\n\nCloses all.";
const HEALTH: &str = "health_health_get: Health";

fn served_by(bridge: &str) -> Reading {
    let main = format!(
        "from .ports import router
app, admin = FastAPI(), FastAPI()
app.include_router(router, prefix='/v1')
@app.get('/health')
def health(): pass
@admin.post('/wipe')
def wipe(): pass
{bridge}"
    );
    repository(&[("p/main.py", &main), ("p/ports.py", PORTS)])
}

#[test]
fn each_library_names_and_describes_the_routes_of_its_application() {
    let fastmcp = [
        "health_health_get: Health",
        "read_port_v1_ports: Gives a port.",
        "close_ports: Closes all.",
    ];
    for (bridge, expected) in [
        (
            "FastApiMCP(app).mount()",
            &[HEALTH, READ_PORT, CLOSE_PORTS][..],
        ),
        ("mcp = FastMCP.from_fastapi(app=app)", &fastmcp),
        ("uvicorn.run(app)", &[]),
    ] {
        let reading = served_by(bridge);
        assert_eq!(listed(&reading), expected, "{bridge}");
        assert_eq!(reading.unread, [], "{bridge}");
    }
}

#[test]
fn only_a_filter_that_is_known_leaves_routes_out() {
    for (filter, expected) in [
        ("include_operations=['close_ports']", &[CLOSE_PORTS][..]),
        ("exclude_operations=['close_ports']", &[HEALTH, READ_PORT]),
        ("include_tags=['ports']", &[READ_PORT, CLOSE_PORTS]),
        ("exclude_tags=['ports']", &[HEALTH]),
        ("include_tags=chosen()", &[HEALTH, READ_PORT, CLOSE_PORTS]),
    ] {
        let reading = served_by(&format!("FastApiMCP(app, {filter})"));
        assert_eq!(listed(&reading), expected, "{filter}");
    }
}

#[test]
fn a_route_whose_name_is_not_known_is_admitted_and_its_text_is_kept() {
    for inclusion in [
        "app.include_router(router, prefix=os.environ['BASE'])",
        "app.include_router(load('ports'))",
        "app.include_router(router, generate_unique_id_function=short)",
    ] {
        let source = format!("{PORTS}\napp = FastAPI()\n{inclusion}\nFastApiMCP(app)");
        let reading = repository(&[("main.py", &source)]);
        assert_eq!(listed(&reading), [CLOSE_PORTS], "{inclusion}");
        assert_eq!(texts(&reading), ["Read Port\n\nGives a port."]);
        let lines = Vec::from_iter(reading.unread.iter().map(|it| it.location.line));
        assert_eq!(lines, [2], "{inclusion}");
    }
}

#[test]
fn a_route_that_is_added_by_a_call_is_admitted() {
    let reading = served_by("app.add_api_route('/late', late)\nFastApiMCP(app)");
    let places = Vec::from_iter(reading.unread.iter().map(|it| &it.location));
    assert_eq!(json!(places), json!([{"file": "p/main.py", "line": 8}]));
}

#[test]
fn the_parameters_are_those_that_a_caller_gives() {
    let source = "app = FastAPI()
Store = Annotated[Database, Depends(connect)]
class Berth(BaseModel):
    metres: int = Field(description='How long')
@app.post('/{port}')
def book(request: Request, store: Store, berth: Berth,
         port: str = Path(description='Which port'), user=Depends(signed_in)): pass
FastApiMCP(app)";
    let expected = json!({
        "metres": {"type": "integer", "description": "How long"},
        "port": {"type": "string", "description": "Which port"},
    });
    let reading = repository(&[("main.py", source)]);
    assert_eq!(properties(&reading.tools[0]), &expected);
}
