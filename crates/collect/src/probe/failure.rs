//! Why a request to an endpoint gave no result, and what that says about its era.

use mcp_vet_engine::facts::Cause;

use crate::sources::http;
use crate::transport::TransportError;

pub(super) enum Failure {
    /// A reply that is no JSON-RPC answer. `bearer` is whether it has a Bearer challenge.
    Http {
        status: u16,
        bearer: bool,
    },
    /// A JSON-RPC error, with the versions that it names.
    Rpc {
        status: u16,
        code: i64,
        supported: Vec<String>,
    },
    Transport(TransportError),
    Timeout,
    /// It began to answer and did not finish. A more patient client might read the rest.
    Unfinished,
    TooLarge,
}

impl Failure {
    pub(super) fn not_mcp(status: u16) -> Self {
        Self::Http {
            status,
            bearer: false,
        }
    }

    /// Whether a client of an older era might fare better. A gateway may refuse just the method
    /// that it does not know, and a browser may fail just the preflight of the newer headers.
    pub(super) fn may_be_older_server(&self) -> bool {
        !matches!(
            self,
            Self::TooLarge
                | Self::Transport(
                    TransportError::NotPublic
                        | TransportError::BadRedirect
                        | TransportError::Certificate
                )
        )
    }

    /// Whether it shows a server that is there, whatever an older handshake then meets.
    pub(super) fn is_sign_of_life(&self) -> bool {
        self.is_refusal()
            || matches!(
                self,
                Self::Unfinished
                    | Self::Rpc {
                        code: -32021 | -32020,
                        ..
                    }
            )
            || matches!(self, Self::Rpc { code: -32022, supported, .. } if !supported.is_empty())
    }

    /// Whether the endpoint turned us away, or is in trouble, whatever we asked.
    pub(super) fn is_refusal(&self) -> bool {
        matches!(
            self,
            Self::Http {
                status: 401 | 403 | 429 | 500..,
                ..
            } | Self::Rpc { status: 500.., .. }
        )
    }

    /// A client that is set to HTTP+SSE never learns what a POST to that address meets.
    pub(super) fn may_be_event_stream(&self) -> bool {
        self.may_be_older_server()
            && !matches!(
                self,
                Self::Http {
                    status: 401 | 429,
                    ..
                } | Self::Transport(_)
            )
    }

    pub(super) fn cause(&self) -> Cause {
        match self {
            Self::Http { status: 200, .. } | Self::Rpc { status: 200, .. } => Cause::BadReply,
            Self::Http { status, .. } | Self::Rpc { status, .. } => Cause::Status(*status),
            Self::Transport(error) => http::cause(*error),
            Self::Timeout => Cause::Timeout,
            Self::Unfinished => Cause::Pending,
            Self::TooLarge => Cause::TooLarge,
        }
    }
}

impl From<TransportError> for Failure {
    fn from(error: TransportError) -> Self {
        Self::Transport(error)
    }
}
