package dev.drover.kube.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the choice of a proxy from the environment. Nothing here is dialled or looked up. */
class ProxyEnvironmentTest {
    private static String proxyFor(String server, Map<String, String> env) {
        return ProxyEnvironment.proxyFor(ServerUrl.parse(server).orElseThrow(), env)
                .map(proxy -> proxy.url().toString())
                .orElse("none");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a.edge.test        | ''                    | true",
                "a.edge.test        | *                     | false",
                "a.edge.test        | x.test, EDGE.test ,   | false",
                "edge.test          | edge.test             | false",
                "wedge.test         | edge.test             | true",
                "edge.test          | .edge.test            | true",
                "a.edge.test        | .edge.test            | false",
                "edge.test          | *.edge.test           | true",
                "A.Edge.test        | *.edge.test           | false",
                "edge.test          | edge.test:443         | false",
                "edge.test:6443     | edge.test:443         | true",
                "192.0.2.7          | 192.0.2.7             | false",
                "192.0.2.7          | 2.7                   | true",
                "192.0.2.7:6443     | 192.0.2.7:6443        | false",
                "192.0.2.7          | 192.0.2.0/24          | false",
                "192.0.2.7          | 0.0.0.0/0             | false",
                "192.0.2.7          | 192.0.2.128/25, ::/0  | true",
                "192.0.2.7          | 192.0.2.0/99          | true",
                "edge.test          | 0.0.0.0/0             | true",
                "[2001:db8::7]      | 2001:DB8:0::7         | false",
                "[2001:db8::7]:6443 | [2001:db8::7]:6443    | false",
                "[2001:db8::7]      | 2001:db8::/32         | false",
                "[2001:db8::7]      | 2001:db9::/32         | true",
                "localhost          | ''                    | false",
                "127.0.0.2          | ''                    | false",
                "[::1]              | ''                    | false"
            })
    void noProxyFollowsGosRules(String host, String noProxy, boolean isProxied) {
        assertThat(proxyFor("https://" + host, Map.of("HTTPS_PROXY", "proxy.test:3128", "no_proxy", noProxy)))
                .isEqualTo(isProxied ? "http://proxy.test:3128" : "none");
    }

    @ParameterizedTest
    @CsvSource({
        "proxy.test, http://proxy.test:80",
        "http://proxy.test/, http://proxy.test:80",
        "HTTPS://proxy.test, https://proxy.test:443",
        "socks5://proxy.test, socks5://proxy.test:1080",
        "socks5h://my_proxy, socks5h://my_proxy:1080",
        "ann:p@ss@[2001:db8::1]:3128, http://[2001:db8::1]:3128"
    })
    void aProxyNeedsNoSchemeAndNoPort(String given, String meant) {
        assertThat(proxyFor("https://edge.test", Map.of("HTTPS_PROXY", given))).isEqualTo(meant);
    }

    @Test
    void theServersSchemeChoosesTheVariableAndCapitalsComeFirst() {
        Map<String, String> env = Map.of("HTTPS_PROXY", "a", "https_proxy", "b", "HTTP_PROXY", "", "http_proxy", "c");

        assertThat(proxyFor("https://edge.test", env)).isEqualTo("http://a:80");
        assertThat(proxyFor("http://edge.test", env)).isEqualTo("http://c:80");
        assertThat(proxyFor("https://edge.test", Map.of("HTTP_PROXY", "c"))).isEqualTo("none");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ftp://ann:s3cret@proxy.test",
                "http://ann:s3cret%@proxy.test",
                "ann:s3cret@proxy.test:99999",
                "http://ann:123/s3cret@proxy.test"
            })
    void aVariableThatIsNoProxyIsNamedWithoutItsValue(String given) {
        assertThatThrownBy(() -> proxyFor("https://edge.test", Map.of("HTTPS_PROXY", given)))
                .hasMessageContaining("HTTPS_PROXY names no valid proxy")
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }
}
