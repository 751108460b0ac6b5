"""The Host headers that `serve` accepts. Invitation and password links are built from that header."""

import socket
from ipaddress import ip_address

import ifaddr


def format_host(name_or_address: str) -> str:
    """Return the host as a URL has it, with brackets around an IPv6 address."""
    return f"[{name_or_address}]" if ":" in name_or_address else name_or_address


def get_machine_hosts(listen_address: str) -> list[str]:
    """Return the host names and IP addresses under which clients reach a socket bound to `listen_address`."""
    addresses = [listen_address]
    if ip_address(listen_address).is_unspecified:
        interfaces = [interface for adapter in ifaddr.get_adapters() for interface in adapter.ips]
        addresses += [each.ip if isinstance(each.ip, str) else each.ip[0] for each in interfaces]
    host_name = socket.gethostname()
    short_name = host_name.partition(".")[0]
    return [host_name, short_name, f"{short_name}.local", *map(format_host, addresses)]
