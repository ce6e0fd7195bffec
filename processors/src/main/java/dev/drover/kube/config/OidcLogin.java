package dev.drover.kube.config;

import dev.drover.core.DroverException;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.auth.Certificates;
import dev.drover.kube.auth.RefreshingToken;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.auth.ServerUrl;
import dev.drover.kube.http.KubeClientFactory;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.OpenIDConnectionUtils;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Supplies the ID token of a kubeconfig's {@code oidc} auth-provider, and renews it at the issuer on expiry. */
record OidcLogin(RestConfig config, String displayName) implements Supplier<RefreshingToken.Credential> {
    static final String AUTHORITY = "idp-certificate-authority-data";

    @Override
    public RefreshingToken.Credential get() {
        Map<String, String> values = config.getAuthProvider().getConfig();
        String held = values.getOrDefault("id-token", "");
        boolean isDue = values.containsKey("refresh-token") && OpenIDConnectionUtils.idTokenExpired(config);
        String token = isDue ? renew(values, held) : held;
        return RefreshingToken.Credential.unlimited(KubeconfigSettings.token(token, displayName));
    }

    private String renew(Map<String, String> values, String expired) {
        // fabric8 insists on this key, although the client that it is given does its own TLS.
        Map<String, String> withAuthority = new HashMap<>(values);
        withAuthority.put(AUTHORITY, "");
        try (KubeClientFactory clients = new KubeClientFactory()) {
            String token = OpenIDConnectionUtils.resolveOIDCTokenFromAuthConfig(
                            config, withAuthority, clients.httpClientBuilder(issuer(values)))
                    .orTimeout(30, TimeUnit.SECONDS)
                    .join();
            // When the issuer refuses, fabric8 hands back the token that it was given.
            if (token == null || token.equals(expired)) {
                throw noToken("it did not accept the refresh-token. Log in again");
            }
            return token;
        } catch (CompletionException
                | GeneralSecurityException
                | IllegalArgumentException
                | KubernetesClientException e) {
            throw noToken(ClientExceptions.describe(e));
        }
    }

    /** An issuer without a certificate authority of its own is checked against the system's and the cluster's. */
    private RestConfig issuer(Map<String, String> values) throws GeneralSecurityException {
        RestConfig issuer = new RestConfig();
        issuer.environment = config.environment;
        issuer.setMasterUrl(ServerUrl.parse(values.getOrDefault("idp-issuer-url", ""))
                .filter(ServerUrl::isHttp)
                .orElseThrow(() -> noToken("the kubeconfig has no valid idp-issuer-url"))
                .toString());
        if (values.containsKey(AUTHORITY)) {
            issuer.setCaCertData(values.get(AUTHORITY));
        } else {
            List<X509Certificate> trusted = new ArrayList<>(Certificates.systemAuthorities(config.environment));
            config.authorities().ifPresent(cluster -> trusted.addAll(cluster.get()));
            issuer.authorityFile = Optional.of(() -> trusted);
        }
        return issuer;
    }

    private DroverException noToken(String cause) {
        return new DroverException("the OIDC issuer of " + displayName + " gave no new token: " + cause);
    }

    /** Leaves the config out, since it holds tokens. */
    @Override
    public String toString() {
        return displayName;
    }
}
