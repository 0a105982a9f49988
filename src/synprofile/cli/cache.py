import click


@click.command()
@click.argument("action", type=click.Choice(["info", "clear"]), default="info")
def cache(action: str) -> None:
    """Show or clear the parse cache, which holds people's words."""
    from synprofile.parsing.cache import cache_folder, cache_size, clear_cache

    if action == "clear":
        clear_cache()
    click.echo(f"{cache_folder()}: {cache_size() / 1e6:.1f} MB")
