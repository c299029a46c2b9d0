"""The app for `panel serve`. Pass a study's file to `page` to open that instead."""

from pdfframe.app import page

page().servable(title="pdfframe")
