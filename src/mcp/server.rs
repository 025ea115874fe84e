//! The protocol, over standard input and output.

use std::sync::Mutex;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorData, GetPromptRequestParams, GetPromptResponse,
    Implementation, ListPromptsResult, ListResourcesResult, ListToolsResult,
    PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ServerCapabilities,
    ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{RoleServer, ServerHandler, ServiceExt};

use super::{prompts, resources, tools, workspace};
use crate::commands::Call;

const INSTRUCTIONS: &str = "Callsheet checks and maintains BMad Method documents. Call `check` \
    after editing an agent, task, template, skill, plan, story or sprint tracker, `rename` \
    to rename one, and `find_references` before removing one. Paths start at the project's folder. \
    In a git worktree, give every tool your working directory as `folder`. `since` is a git \
    revision, `tracker` picks one of several trackers, `offset` reads on after a cut answer, and \
    `stock` adds BMad's own files. Ask the user before `force`.";

type Answer<T> = Result<T, ErrorData>;
type Request = RequestContext<RoleServer>;
type Page = Option<PaginatedRequestParams>;

/// Serves the project that `folder` is in until the client closes the connection.
pub fn serve(folder: Utf8PathBuf) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let served = runtime.block_on(async {
        match (Server { folder }).serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).context("the server stopped"),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).context("the client did not open an MCP session"),
        }
    });
    let _no_call = IN_CALL.lock();
    // Dropping the runtime would wait for a read of standard input that may never end.
    runtime.shutdown_background();
    served
}

/// Calls take turns, so that none undoes another's write, and the process ends between two.
/// A poisoned lock is still held, by the guard inside its error.
static IN_CALL: Mutex<()> = Mutex::new(());

struct Server {
    folder: Utf8PathBuf,
}

impl Server {
    /// Runs `work` on the disk as it is now. A panic fails this call and no other.
    async fn answer<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Call) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let folder = self.folder.clone();
        let call = tokio::task::spawn_blocking(move || {
            let _in_call = IN_CALL.lock();
            work(&mut workspace::open(&folder))
        });
        call.await.unwrap_or_else(|panic| {
            Err(ErrorData::internal_error(format!("a bug in Callsheet: {panic}"), None))
        })
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let offers =
            ServerCapabilities::builder().enable_prompts().enable_resources().enable_tools();
        ServerConfig::new(offers.build())
            .with_server_info(Implementation::new("callsheet", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(&self, _: Page, _: Request) -> Answer<ListToolsResult> {
        Ok(ListToolsResult::with_all_items(tools::list()))
    }

    async fn call_tool(&self, call: CallToolRequestParams, _: Request) -> Answer<CallToolResponse> {
        let arguments = call.arguments.unwrap_or_default();
        self.answer(move |it| tools::call(it, &call.name, arguments)).await.map(Into::into)
    }

    async fn list_prompts(&self, _: Page, _: Request) -> Answer<ListPromptsResult> {
        self.answer(|it| Ok(ListPromptsResult::with_all_items(prompts::list(it)))).await
    }

    async fn get_prompt(
        &self,
        get: GetPromptRequestParams,
        _: Request,
    ) -> Answer<GetPromptResponse> {
        let arguments = get.arguments.unwrap_or_default();
        let prompt = self.answer(move |it| prompts::get(it, &get.name, arguments).map_err(invalid));
        prompt.await.map(Into::into)
    }

    async fn list_resources(&self, page: Page, _: Request) -> Answer<ListResourcesResult> {
        let cursor = page.and_then(|page| page.cursor);
        self.answer(move |it| resources::list(it, cursor.as_deref()).map_err(invalid)).await
    }

    async fn read_resource(
        &self,
        read: ReadResourceRequestParams,
        _: Request,
    ) -> Answer<ReadResourceResponse> {
        let not_found = |error| ErrorData::resource_not_found(format!("{error:#}"), None);
        self.answer(move |it| resources::read(it, &read.uri).map_err(not_found))
            .await
            .map(Into::into)
    }
}

fn invalid(error: anyhow::Error) -> ErrorData {
    ErrorData::invalid_params(format!("{error:#}"), None)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Fixture;

    #[tokio::test]
    async fn a_panic_costs_one_call() {
        let project = Fixture::new("");
        let server = Server { folder: project.root.clone() };
        let failed: Answer<()> = server.answer(|_| panic!("seeded")).await;
        assert!(failed.unwrap_err().message.contains("seeded"));
        assert_eq!(server.answer(|it| Ok(it.project.clone())).await.unwrap(), project.root);
    }
}
