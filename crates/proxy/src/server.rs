use std::io;
use std::net::SocketAddr;

use axum::Router;
use tokio::net::TcpListener;

/// Serves until Ctrl-C, then lets the requests in progress finish.
pub async fn serve(app: Router, address: &str) -> io::Result<()> {
    let listener = TcpListener::bind(address).await?;
    eprintln!("Listening on http://{}/", listener.local_addr()?);
    axum::serve(listener, app.into_make_service_with_connect_info::<SocketAddr>())
        .with_graceful_shutdown(async { _ = tokio::signal::ctrl_c().await })
        .await
}
