import socket

import pytest

from qspec.web import limits


@pytest.mark.parametrize(
    "host",
    [
        "studio.example",
        "127.0.0.1.example",
        "localhost.example:80",
        "a@localhost",
        "[",
        "localhost/",
    ],
)
@pytest.mark.parametrize("path", ["/", "/api/source?name=coin.yaml"])
def test_a_foreign_host_is_refused(studio, host, path):
    assert studio.http.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "127.0.0.1", "[::1]:80"])
def test_loopback_names_work_on_any_port_as_through_a_tunnel(studio, host):
    assert studio.http.get("/", headers={"Host": host, "Origin": f"http://{host}"}).is_success


@pytest.mark.parametrize("origin", ["http://studio.example", "null", "http://127.0.0.1:1", ""])
def test_a_foreign_origin_is_refused(studio, origin):
    def check_from(origin):
        return studio.http.post(
            "/api/tasks/check", json={"name": "coin.yaml"}, headers={"Origin": origin}
        )

    assert check_from(origin).status_code == 403
    assert check_from(studio.url).status_code == 200


def test_what_a_form_can_post_is_refused(studio):
    plain = {"Content-Type": "text/plain"}
    assert studio.http.post("/api/tasks/catalogue", content="{}", headers=plain).status_code == 403


def test_the_page_may_load_only_from_the_studio(studio):
    policy = studio.http.get("/").headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy


def test_it_listens_on_loopback_alone(studio):
    listening = [c.laddr.ip for c in studio.process.net_connections() if c.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


def test_an_oversized_request_is_refused(studio):
    draft = {"name": "coin.yaml", "text": "#" * limits.REQUEST_BYTES}
    assert studio.http.post("/api/tasks/check", json=draft).status_code == 413


def test_a_port_in_use_is_explained(cli, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = cli("serve", tmp_path, "--no-browser", "--port", taken.getsockname()[1])
    assert outcome.code == 2
    assert "already in use" in outcome.err
    assert "--port" in outcome.err
