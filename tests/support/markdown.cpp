#include "tests/support/markdown.hpp"

#include <cmark.h>

#include <memory>

namespace uvasim::end_to_end {
namespace {

std::string plain_text(cmark_node* node) {
  if (const char* literal = cmark_node_get_literal(node)) return literal;
  std::string text;
  for (cmark_node* child = cmark_node_first_child(node); child; child = cmark_node_next(child)) {
    text += plain_text(child);
  }
  return text;
}

std::vector<std::string> comments_above(cmark_node* node) {
  std::vector<std::string> comments;
  while ((node = cmark_node_previous(node)) && cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK) {
    const std::string html = plain_text(node);
    if (html.starts_with("<!--")) comments.push_back(html.substr(0, html.rfind('\n')));
  }
  return comments;
}

void gather(cmark_node* node, Markdown& page) {
  switch (cmark_node_get_type(node)) {
    case CMARK_NODE_CODE_BLOCK:
      page.blocks.push_back({.language = cmark_node_get_fence_info(node),
                             .text = plain_text(node),
                             .heading = page.headings.empty() ? "" : page.headings.back(),
                             .comments = comments_above(node),
                             .line = cmark_node_get_start_line(node)});
      break;
    case CMARK_NODE_HEADING: page.headings.push_back(plain_text(node)); break;
    case CMARK_NODE_LINK:
    case CMARK_NODE_IMAGE: page.links.emplace_back(cmark_node_get_url(node)); break;
    case CMARK_NODE_CODE: page.code_spans.push_back(plain_text(node)); break;
    default: break;
  }
  for (cmark_node* child = cmark_node_first_child(node); child; child = cmark_node_next(child)) {
    gather(child, page);
  }
}

}  // namespace

Markdown::Markdown(const std::string& text) {
  const std::unique_ptr<cmark_node, decltype(&cmark_node_free)> document(
      cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), &cmark_node_free);
  gather(document.get(), *this);
}

}  // namespace uvasim::end_to_end
