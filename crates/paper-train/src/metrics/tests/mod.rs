mod binary;
mod near;
mod ranking;
mod targets;
