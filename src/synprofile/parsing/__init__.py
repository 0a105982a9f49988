"""Dependency trees and the parsers that make them."""
