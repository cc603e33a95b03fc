"""How the application is installed: its links, where commands are offered, and advice on its Developer Portal."""

from typing import Any, Final

import discord
from discord import app_commands

#: What the bot needs in a channel to play there.
PERMISSIONS: Final = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, embed_links=True, attach_files=True
)
#: What the invite link asks for: PERMISSIONS, and creating a thread for a table.
INVITE_PERMISSIONS: Final = PERMISSIONS | discord.Permissions(create_public_threads=True)

#: How the one piece of advice begins that is about a choice, and not a fault.
USER_INSTALLS_OFF: Final = "User installs are off"


def allowed_installs(application: discord.AppInfo) -> app_commands.AppInstallationType:
    """Where the application can be installed. With nothing configured, Discord's default is servers only."""
    user = application.user_integration_config is not None
    return app_commands.AppInstallationType(
        guild=application.guild_integration_config is not None or not user, user=user
    )


def offer_commands(tree: app_commands.CommandTree[Any], application: discord.AppInfo) -> None:
    """Offer every command wherever the application allows. Asking for more would fail the whole sync."""
    tree.allowed_installs = installs = allowed_installs(application)
    tree.allowed_contexts = app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=installs.user)


def links(application: discord.AppInfo) -> list[str]:
    """The links that add the bot to a server, and its commands to one person's account."""
    scope = "applications.commands"
    invite = discord.utils.oauth_url(application.id, permissions=INVITE_PERMISSIONS, scopes=("bot", scope))
    own = discord.utils.oauth_url(application.id, scopes=(scope,)) + "&integration_type=1"
    off = "" if allowed_installs(application).user else " (once User Install is on)"
    return [f"Invite link: {invite}", f"Link to add it to your own account{off}: {own}"]


def advice(application: discord.AppInfo) -> list[str]:
    """What to change in the Developer Portal, a sentence or two for each thing."""
    portal, installs = f"https://discord.com/developers/applications/{application.id}", allowed_installs(application)
    on_the_page = f"On the Installation page ({portal}/installation), under"
    found = []
    if not installs.user:
        found.append(
            f"{USER_INSTALLS_OFF}, so /fantan works only where the bot has been added. "
            f"{on_the_page} Installation Contexts, tick User Install; then restart the bot."
        )
    if not installs.guild:
        found.append(
            "The bot cannot be added to a server. "
            f"{on_the_page} Installation Contexts, tick Guild Install; then restart the bot."
        )
    elif lacking := _lacking_from_default_link(application):
        found.append(
            "Discord's Add App button gives the bot less than the invite link does. "
            f"{on_the_page} Default Install Settings and Guild Install, add {lacking}."
        )
    if application.bot_require_code_grant:
        found.append(f"The invite link will not work. On {portal}/bot, turn off Requires OAuth2 Code Grant.")
    if application.interactions_endpoint_url:
        found.append(f"Commands go to another program. On {portal}/information, clear Interactions Endpoint URL.")
    return found


def _lacking_from_default_link(application: discord.AppInfo) -> str:
    config = application.guild_integration_config
    given = (config.oauth2_install_params if config else None) or application.install_params
    if given is None or application.custom_install_url:  # there is no Add App button, or it leads elsewhere
        return ""
    granted = discord.Permissions.all() if given.permissions.administrator else given.permissions
    names = [
        "View Channels" if name == "read_messages" else name.replace("_", " ").title().replace(" In ", " in ")
        for name, lacking in INVITE_PERMISSIONS & ~granted
        if lacking
    ]
    # The bot scope brings applications.commands with it.
    parts = [] if "bot" in given.scopes else ["the scope bot"]
    return " and ".join(parts + ([f"the permissions {', '.join(names)}"] if names else []))
