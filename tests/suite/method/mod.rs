//! The starter method, bundles and the MCP server.
