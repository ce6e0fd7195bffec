package dev.drover.settings;

import java.nio.file.Path;
import java.util.Optional;

/**
 * The {@code drover.gateway.*} properties of a process that runs the gateway.
 *
 * @param url where others reach the gateway, without a trailing slash
 * @param authority the file with the authority that they should trust; empty for a public authority
 */
public record GatewaySettings(String host, int port, Path certificate, Path key, String url, Optional<Path> authority) {
    public static final String PORT = "drover.gateway.port";
    public static final String HOST = "drover.gateway.host";
    public static final String CERTIFICATE = "drover.gateway.tls-cert";
    public static final String KEY = "drover.gateway.tls-key";
    public static final String URL = "drover.gateway.url";
    public static final String AUTHORITY = "drover.gateway.ca";
}
