"""The coordinator's pages: setting campaigns up, and following them."""
