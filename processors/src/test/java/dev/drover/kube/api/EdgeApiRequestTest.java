package dev.drover.kube.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EdgeApiRequestTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /api/v1/pods                                                    | list//pods///
            /api/v1/namespaces/a/pods/                                      | list//pods//a/
            /api/v1/namespaces/a/pods/b                                     | get//pods//a/b
            /api/v1/namespaces/a/pods/b?watch=true                          | get//pods//a/b
            /api/v1/namespaces/a/pods/b/log?follow=1                        | get//pods/log/a/b
            /api/v1/namespaces                                              | list//namespaces///
            /api/v1/namespaces/a                                            | get//namespaces//a/a
            /api/v1/namespaces/a/%73ecrets                                  | list//secrets//a/
            /apis/apps/v1/namespaces/a/deployments?watch                    | watch/apps/deployments//a/
            /apis/apps/v1/deployments?watch=no                              | watch/apps/deployments///
            /apis/apps/v1/deployments?%77atch=1                             | watch/apps/deployments///
            /apis/apps/v1/deployments?watch=FALSE&watch=true                | list/apps/deployments///
            /apis/apps/v1/deployments?a=b;watch=true                        | list/apps/deployments///
            /api/v1/nodes?fieldSelector=metadata.name%3Db                   | list//nodes///b
            /api/v1/nodes?fieldSelector=metadata.name!%3Db                  | list//nodes///
            /apis/a.io/v1/roles/system:a+b%20c                              | get/a.io/roles///system:a+b c
            """)
    void aReadHasTheAttributesThatAnApiServerWouldAuthorize(String path, String attributes) {
        assertThat(attributes((EdgeApiRequest.OfResource) EdgeApiRequest.parse(path)))
                .isEqualTo(attributes);
    }

    private static String attributes(EdgeApiRequest.OfResource read) {
        return String.join(
                "/", read.verb(), read.group(), read.resource(), read.subresource(), read.namespace(), read.name());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/api",
                "/api/v1",
                "/apis/",
                "/apis/apps",
                "/apis/apps/v1",
                "/version",
                "/openapi/v3/apis/apps/v1"
            })
    void discoveryIsARead(String path) {
        assertThat(EdgeApiRequest.parse(path)).isInstanceOf(EdgeApiRequest.Discovery.class);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "/",
                "api/v1/pods",
                "//api/v1/pods",
                "/api//v1/pods",
                "/api/v1/pods//",
                "/metrics",
                "/healthz",
                "/logs/syslog",
                "/debug/pprof",
                "/version/../metrics",
                "/openapi/%2e%2e/metrics",
                "/API/v1/pods",
                "/api/v1/Secrets",
                "/api/v1/secrets;a",
                "/api/v1/secrets%00",
                "/api/v1/secrets%20",
                "/api/v1/%zz",
                "/api/v1/pods?limit=%",
                "/api/v1/watch/secrets",
                "/api/v1/watch/namespaces/a/secrets/b",
                "/api/v1/proxy/nodes",
                "/api/v1/namespaces/a/pods/../secrets",
                "/api/v1/namespaces/a/pods/..%2Fsecrets",
                "/api/v1/namespaces/a/pods/b%252Fexec",
                "/api/v1/namespaces/a%2Fsecrets",
                "/api/v1/namespaces/A/pods",
                "/api/v1/namespaces/a/pods/b/exec",
                "/api/v1/namespaces/a/pods/b/attach",
                "/api/v1/namespaces/a/pods/b/portforward",
                "/api/v1/namespaces/a/pods/b/log/more",
                "/api/v1/namespaces/a/pods/b/status",
                "/api/v1/namespaces/a/status",
                "/api/v1/namespaces/a/services/b/proxy",
                "/api/v1/nodes/a/proxy/pods",
                "/api/v1/nodes/a/log",
                "/apis/apps/v1/namespaces/a/deployments/b/scale",
                "/apis/other.io/v1/namespaces/a/pods/b/log"
            })
    void anythingElseIsRefused(String path) {
        assertThat(EdgeApiRequest.parse(path)).isInstanceOf(EdgeApiRequest.Refused.class);
    }

    @Test
    void theEdgeGetsOnlyTheParametersThatWereUnderstood() {
        String path = "/api/v1/pods?access_token=x&labelSelector=a+in+(b,c)&watch=&limit=1&limit=2";
        assertThat(((EdgeApiRequest.Read) EdgeApiRequest.parse(path)).path())
                .isEqualTo("/api/v1/pods?labelSelector=a%20in%20%28b%2Cc%29&watch=true&limit=1");
    }

    @Property(seed = "1", tries = 3000)
    void aRebuiltPathMeansWhatWasAuthorizedAndReachesNoOtherSubresource(@ForAll long seed) {
        String[] words =
                "namespaces a pods secrets log exec watch proxy . .. %2F %2e %25 ? # ; %3F &watch=1".split(" ", -1);
        Random random = new Random(seed);
        StringBuilder path = new StringBuilder("/api/v1");
        for (int left = random.nextInt(6); left >= 0; left--) {
            path.append(random.nextInt(6) == 0 ? "" : "/")
                    .append(words[random.nextInt(random.nextBoolean() ? 5 : words.length)]);
        }
        if (EdgeApiRequest.parse(path.toString()) instanceof EdgeApiRequest.OfResource read) {
            assertThat(EdgeApiRequest.parse(read.path())).isEqualTo(read);
            String ending = Stream.of(read.resource(), read.verb().equals("get") ? read.name() : "", read.subresource())
                    .filter(part -> !part.isEmpty())
                    .collect(Collectors.joining("/", "/", ""));
            assertThat(URI.create(read.path()).normalize().getPath()).endsWith(ending);
            assertThat(read.subresource()).isIn("", "log");
        }
    }
}
