"""Language models as the oracle. The SDKs are imported only when a request is sent."""
