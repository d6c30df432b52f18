//! Makes a page that needs no other file.

use anyhow::Result;
use serde::Serialize;

const STYLE: &str = include_str!("page.css");
const HELPERS: &str = include_str!("page.js");

/// Puts the style, the helpers and the data into a template.
///
/// A user's text reaches the page only as data, which the script shows through `textContent`. With
/// no `<` in it, that cannot end its element either.
pub fn page(template: &str, data: &impl Serialize) -> Result<String> {
    let data = serde_json::to_string(data)?.replace('<', "\\u003c");
    Ok(format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n<style>\n{STYLE}</style>\n\
         <script id=\"data\" type=\"application/json\">{data}</script>\n<script>\n{HELPERS}</script>\n{template}"
    ))
}
