//! Where the references in ticket files lead.

mod covers;
mod declared;
mod parent;
mod prerequisite;
mod slug;
mod source_path;
mod ticket_id;
