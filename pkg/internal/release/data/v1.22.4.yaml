# Written by pkg/internal/release/generate. Do not edit.
components:
  kube-apiserver:
    admissionPlugins: AlwaysAdmit AlwaysDeny AlwaysPullImages CertificateApproval
      CertificateSigning CertificateSubjectRestriction DefaultIngressClass DefaultStorageClass
      DefaultTolerationSeconds DenyServiceExternalIPs EventRateLimit ExtendedResourceToleration
      ImagePolicyWebhook LimitPodHardAntiAffinityTopology LimitRanger MutatingAdmissionWebhook
      NamespaceAutoProvision NamespaceExists NamespaceLifecycle NodeRestriction OwnerReferencesPermissionEnforcement
      PersistentVolumeClaimResize PersistentVolumeLabel PodNodeSelector PodSecurity
      PodSecurityPolicy PodTolerationRestriction Priority ResourceQuota RuntimeClass
      SecurityContextDeny ServiceAccount StorageObjectInUseProtection TaintNodesByCondition
      ValidatingAdmissionWebhook
    flags: add-dir-header address admission-control admission-control-config-file
      advertise-address allow-metric-labels allow-privileged alsologtostderr anonymous-auth
      api-audiences apiserver-count audit-log-batch-buffer-size audit-log-batch-max-size
      audit-log-batch-max-wait audit-log-batch-throttle-burst audit-log-batch-throttle-enable
      audit-log-batch-throttle-qps audit-log-compress audit-log-format audit-log-maxage
      audit-log-maxbackup audit-log-maxsize audit-log-mode audit-log-path audit-log-truncate-enabled
      audit-log-truncate-max-batch-size audit-log-truncate-max-event-size audit-log-version
      audit-policy-file audit-webhook-batch-buffer-size audit-webhook-batch-max-size
      audit-webhook-batch-max-wait audit-webhook-batch-throttle-burst audit-webhook-batch-throttle-enable
      audit-webhook-batch-throttle-qps audit-webhook-config-file audit-webhook-initial-backoff
      audit-webhook-mode audit-webhook-truncate-enabled audit-webhook-truncate-max-batch-size
      audit-webhook-truncate-max-event-size audit-webhook-version authentication-token-webhook-cache-ttl
      authentication-token-webhook-config-file authentication-token-webhook-version
      authorization-mode authorization-policy-file authorization-webhook-cache-authorized-ttl
      authorization-webhook-cache-unauthorized-ttl authorization-webhook-config-file
      authorization-webhook-version bind-address cert-dir client-ca-file cloud-config
      cloud-provider cloud-provider-gce-l7lb-src-cidrs cloud-provider-gce-lb-src-cidrs
      contention-profiling cors-allowed-origins default-not-ready-toleration-seconds
      default-unreachable-toleration-seconds default-watch-cache-size delete-collection-workers
      disable-admission-plugins disabled-metrics egress-selector-config-file enable-admission-plugins
      enable-aggregator-routing enable-bootstrap-token-auth enable-garbage-collector
      enable-logs-handler enable-priority-and-fairness encryption-provider-config
      endpoint-reconciler-type etcd-cafile etcd-certfile etcd-compaction-interval
      etcd-count-metric-poll-period etcd-db-metric-poll-interval etcd-healthcheck-timeout
      etcd-keyfile etcd-prefix etcd-servers etcd-servers-overrides event-ttl experimental-logging-sanitization
      external-hostname feature-gates goaway-chance help http2-max-streams-per-connection
      identity-lease-duration-seconds identity-lease-renew-interval-seconds insecure-bind-address
      insecure-port kubelet-certificate-authority kubelet-client-certificate kubelet-client-key
      kubelet-port kubelet-preferred-address-types kubelet-read-only-port kubelet-timeout
      kubernetes-service-node-port lease-reuse-duration-seconds livez-grace-period
      log-backtrace-at log-dir log-file log-file-max-size log-flush-frequency logging-format
      logtostderr master-service-namespace max-connection-bytes-per-sec max-mutating-requests-inflight
      max-requests-inflight min-request-timeout oidc-ca-file oidc-client-id oidc-groups-claim
      oidc-groups-prefix oidc-issuer-url oidc-required-claim oidc-signing-algs oidc-username-claim
      oidc-username-prefix one-output permit-address-sharing permit-port-sharing port
      profiling proxy-client-cert-file proxy-client-key-file request-timeout requestheader-allowed-names
      requestheader-client-ca-file requestheader-extra-headers-prefix requestheader-group-headers
      requestheader-username-headers runtime-config secure-port service-account-api-audiences
      service-account-extend-token-expiration service-account-issuer service-account-jwks-uri
      service-account-key-file service-account-lookup service-account-max-token-expiration
      service-account-signing-key-file service-cluster-ip-range service-node-port-range
      show-hidden-metrics-for-version shutdown-delay-duration skip-headers skip-log-headers
      stderrthreshold storage-backend storage-media-type strict-transport-security-directives
      tls-cert-file tls-cipher-suites tls-min-version tls-private-key-file tls-sni-cert-key
      token-auth-file tracing-config-file v version vmodule watch-cache watch-cache-sizes
    gates: APIListChunking APIPriorityAndFairness APIResponseCompression APIServerIdentity
      APIServerTracing AdvancedAuditing AllAlpha AllBeta AllowInsecureBackendProxy
      AnyVolumeDataSource AppArmor BoundServiceAccountTokenVolume CPUManager CPUManagerPolicyOptions
      CSIInlineVolume CSIMigration CSIMigrationAWS CSIMigrationAzureDisk CSIMigrationAzureFile
      CSIMigrationGCE CSIMigrationOpenStack CSIMigrationvSphere CSIServiceAccountToken
      CSIStorageCapacity CSIVolumeFSGroupPolicy CSIVolumeHealth CSRDuration ConfigurableFSGroupPolicy
      ControllerManagerLeaderMigration CronJobControllerV2 CustomCPUCFSQuotaPeriod
      DaemonSetUpdateSurge DefaultPodTopologySpread DelegateFSGroupToCSIDriver DevicePlugins
      DisableAcceleratorUsageMetrics DisableCloudProviders DownwardAPIHugePages DryRun
      DynamicKubeletConfig EfficientWatchResumption EndpointSlice EndpointSliceNodeName
      EndpointSliceProxying EndpointSliceTerminatingCondition EphemeralContainers
      ExecProbeTimeout ExpandCSIVolumes ExpandInUsePersistentVolumes ExpandPersistentVolumes
      ExpandedDNSConfig ExperimentalHostUserNamespaceDefaulting GenericEphemeralVolume
      GracefulNodeShutdown HPAContainerMetrics HPAScaleToZero HugePageStorageMediumSize
      IPv6DualStack ImmutableEphemeralVolumes InTreePluginAWSUnregister InTreePluginAzureDiskUnregister
      InTreePluginAzureFileUnregister InTreePluginGCEUnregister InTreePluginOpenStackUnregister
      InTreePluginvSphereUnregister IndexedJob IngressClassNamespacedParams JobTrackingWithFinalizers
      KubeletCredentialProviders KubeletInUserNamespace KubeletPodResources KubeletPodResourcesGetAllocatable
      LocalStorageCapacityIsolation LocalStorageCapacityIsolationFSQuotaMonitoring
      LogarithmicScaleDown MemoryManager MemoryQoS MixedProtocolLBService NamespaceDefaultLabelName
      NetworkPolicyEndPort NodeLease NodeSwap NonPreemptingPriority PodAffinityNamespaceSelector
      PodDeletionCost PodDisruptionBudget PodOverhead PodSecurity PreferNominatedNode
      ProbeTerminationGracePeriod ProcMountType ProxyTerminatingEndpoints QOSReserved
      ReadWriteOncePod RemainingItemCount RemoveSelfLink RotateKubeletServerCertificate
      RuntimeClass SeccompDefault ServerSideApply ServiceAccountIssuerDiscovery ServiceInternalTrafficPolicy
      ServiceLBNodePortControl ServiceLoadBalancerClass SetHostnameAsFQDN SizeMemoryBackedVolumes
      StartupProbe StatefulSetMinReadySeconds StorageObjectInUseProtection StorageVersionAPI
      StorageVersionHash StreamingProxyRedirects SupportNodePidsLimit SupportPodPidsLimit
      SuspendJob Sysctls TTLAfterFinished TopologyAwareHints TopologyManager ValidateProxyRedirects
      VolumeCapacityPriority VolumeSubpath WarningHeaders WinDSR WinOverlay WindowsEndpointSliceProxying
      WindowsHostProcessContainers
    lockedOn: AllowInsecureBackendProxy BoundServiceAccountTokenVolume CSIServiceAccountToken
      CronJobControllerV2 EndpointSlice EndpointSliceNodeName EndpointSliceProxying
      HugePageStorageMediumSize ImmutableEphemeralVolumes NamespaceDefaultLabelName
      NodeLease PodDisruptionBudget RuntimeClass ServiceAccountIssuerDiscovery SetHostnameAsFQDN
      StartupProbe SupportNodePidsLimit SupportPodPidsLimit Sysctls WarningHeaders
      WindowsEndpointSliceProxying
  kube-controller-manager:
    flags: add-dir-header address allocate-node-cidrs allow-metric-labels alsologtostderr
      attach-detach-reconcile-sync-period authentication-kubeconfig authentication-skip-lookup
      authentication-token-webhook-cache-ttl authentication-tolerate-lookup-failure
      authorization-always-allow-paths authorization-kubeconfig authorization-webhook-cache-authorized-ttl
      authorization-webhook-cache-unauthorized-ttl bind-address cert-dir cidr-allocator-type
      client-ca-file cloud-config cloud-provider cloud-provider-gce-lb-src-cidrs cluster-cidr
      cluster-name cluster-signing-cert-file cluster-signing-duration cluster-signing-key-file
      cluster-signing-kube-apiserver-client-cert-file cluster-signing-kube-apiserver-client-key-file
      cluster-signing-kubelet-client-cert-file cluster-signing-kubelet-client-key-file
      cluster-signing-kubelet-serving-cert-file cluster-signing-kubelet-serving-key-file
      cluster-signing-legacy-unknown-cert-file cluster-signing-legacy-unknown-key-file
      concurrent-deployment-syncs concurrent-endpoint-syncs concurrent-gc-syncs concurrent-namespace-syncs
      concurrent-rc-syncs concurrent-replicaset-syncs concurrent-resource-quota-syncs
      concurrent-service-endpoint-syncs concurrent-service-syncs concurrent-serviceaccount-token-syncs
      concurrent-statefulset-syncs concurrent-ttl-after-finished-syncs configure-cloud-routes
      contention-profiling controller-start-interval controllers deleting-pods-burst
      deleting-pods-qps deployment-controller-sync-period disable-attach-detach-reconcile-sync
      disabled-metrics enable-dynamic-provisioning enable-garbage-collector enable-hostpath-provisioner
      enable-leader-migration enable-taint-manager endpoint-updates-batch-period endpointslice-updates-batch-period
      experimental-cluster-signing-duration experimental-logging-sanitization external-cloud-volume-plugin
      feature-gates flex-volume-plugin-dir help horizontal-pod-autoscaler-cpu-initialization-period
      horizontal-pod-autoscaler-downscale-delay horizontal-pod-autoscaler-downscale-stabilization
      horizontal-pod-autoscaler-initial-readiness-delay horizontal-pod-autoscaler-sync-period
      horizontal-pod-autoscaler-tolerance horizontal-pod-autoscaler-upscale-delay
      http2-max-streams-per-connection kube-api-burst kube-api-content-type kube-api-qps
      kubeconfig large-cluster-size-threshold leader-elect leader-elect-lease-duration
      leader-elect-renew-deadline leader-elect-resource-lock leader-elect-resource-name
      leader-elect-resource-namespace leader-elect-retry-period leader-migration-config
      log-backtrace-at log-dir log-file log-file-max-size log-flush-frequency logging-format
      logtostderr master max-endpoints-per-slice min-resync-period mirroring-concurrent-service-endpoint-syncs
      mirroring-endpointslice-updates-batch-period mirroring-max-endpoints-per-subset
      namespace-sync-period node-cidr-mask-size node-cidr-mask-size-ipv4 node-cidr-mask-size-ipv6
      node-eviction-rate node-monitor-grace-period node-monitor-period node-startup-grace-period
      one-output permit-address-sharing permit-port-sharing pod-eviction-timeout port
      profiling pv-recycler-increment-timeout-nfs pv-recycler-minimum-timeout-hostpath
      pv-recycler-minimum-timeout-nfs pv-recycler-pod-template-filepath-hostpath pv-recycler-pod-template-filepath-nfs
      pv-recycler-timeout-increment-hostpath pvclaimbinder-sync-period register-retry-count
      requestheader-allowed-names requestheader-client-ca-file requestheader-extra-headers-prefix
      requestheader-group-headers requestheader-username-headers resource-quota-sync-period
      root-ca-file route-reconciliation-period secondary-node-eviction-rate secure-port
      service-account-private-key-file service-cluster-ip-range show-hidden-metrics-for-version
      skip-headers skip-log-headers stderrthreshold terminated-pod-gc-threshold tls-cert-file
      tls-cipher-suites tls-min-version tls-private-key-file tls-sni-cert-key unhealthy-zone-threshold
      use-service-account-credentials v version vmodule volume-host-allow-local-loopback
      volume-host-cidr-denylist
    gates: APIListChunking APIPriorityAndFairness APIResponseCompression APIServerIdentity
      APIServerTracing AdvancedAuditing AllAlpha AllBeta AllowInsecureBackendProxy
      AnyVolumeDataSource AppArmor BoundServiceAccountTokenVolume CPUManager CPUManagerPolicyOptions
      CSIInlineVolume CSIMigration CSIMigrationAWS CSIMigrationAzureDisk CSIMigrationAzureFile
      CSIMigrationGCE CSIMigrationOpenStack CSIMigrationvSphere CSIServiceAccountToken
      CSIStorageCapacity CSIVolumeFSGroupPolicy CSIVolumeHealth CSRDuration ConfigurableFSGroupPolicy
      ControllerManagerLeaderMigration CronJobControllerV2 CustomCPUCFSQuotaPeriod
      DaemonSetUpdateSurge DefaultPodTopologySpread DelegateFSGroupToCSIDriver DevicePlugins
      DisableAcceleratorUsageMetrics DisableCloudProviders DownwardAPIHugePages DryRun
      DynamicKubeletConfig EfficientWatchResumption EndpointSlice EndpointSliceNodeName
      EndpointSliceProxying EndpointSliceTerminatingCondition EphemeralContainers
      ExecProbeTimeout ExpandCSIVolumes ExpandInUsePersistentVolumes ExpandPersistentVolumes
      ExpandedDNSConfig ExperimentalHostUserNamespaceDefaulting GenericEphemeralVolume
      GracefulNodeShutdown HPAContainerMetrics HPAScaleToZero HugePageStorageMediumSize
      IPv6DualStack ImmutableEphemeralVolumes InTreePluginAWSUnregister InTreePluginAzureDiskUnregister
      InTreePluginAzureFileUnregister InTreePluginGCEUnregister InTreePluginOpenStackUnregister
      InTreePluginvSphereUnregister IndexedJob IngressClassNamespacedParams JobTrackingWithFinalizers
      KubeletCredentialProviders KubeletInUserNamespace KubeletPodResources KubeletPodResourcesGetAllocatable
      LocalStorageCapacityIsolation LocalStorageCapacityIsolationFSQuotaMonitoring
      LogarithmicScaleDown MemoryManager MemoryQoS MixedProtocolLBService NamespaceDefaultLabelName
      NetworkPolicyEndPort NodeLease NodeSwap NonPreemptingPriority PodAffinityNamespaceSelector
      PodDeletionCost PodDisruptionBudget PodOverhead PodSecurity PreferNominatedNode
      ProbeTerminationGracePeriod ProcMountType ProxyTerminatingEndpoints QOSReserved
      ReadWriteOncePod RemainingItemCount RemoveSelfLink RotateKubeletServerCertificate
      RuntimeClass SeccompDefault ServerSideApply ServiceAccountIssuerDiscovery ServiceInternalTrafficPolicy
      ServiceLBNodePortControl ServiceLoadBalancerClass SetHostnameAsFQDN SizeMemoryBackedVolumes
      StartupProbe StatefulSetMinReadySeconds StorageObjectInUseProtection StorageVersionAPI
      StorageVersionHash StreamingProxyRedirects SupportNodePidsLimit SupportPodPidsLimit
      SuspendJob Sysctls TTLAfterFinished TopologyAwareHints TopologyManager ValidateProxyRedirects
      VolumeCapacityPriority VolumeSubpath WarningHeaders WinDSR WinOverlay WindowsEndpointSliceProxying
      WindowsHostProcessContainers
    lockedOn: AllowInsecureBackendProxy BoundServiceAccountTokenVolume CSIServiceAccountToken
      CronJobControllerV2 EndpointSlice EndpointSliceNodeName EndpointSliceProxying
      HugePageStorageMediumSize ImmutableEphemeralVolumes NamespaceDefaultLabelName
      NodeLease PodDisruptionBudget RuntimeClass ServiceAccountIssuerDiscovery SetHostnameAsFQDN
      StartupProbe SupportNodePidsLimit SupportPodPidsLimit Sysctls WarningHeaders
      WindowsEndpointSliceProxying
  kube-scheduler:
    flags: add-dir-header address allow-metric-labels alsologtostderr authentication-kubeconfig
      authentication-skip-lookup authentication-token-webhook-cache-ttl authentication-tolerate-lookup-failure
      authorization-always-allow-paths authorization-kubeconfig authorization-webhook-cache-authorized-ttl
      authorization-webhook-cache-unauthorized-ttl bind-address cert-dir client-ca-file
      config contention-profiling disabled-metrics experimental-logging-sanitization
      feature-gates help http2-max-streams-per-connection kube-api-burst kube-api-content-type
      kube-api-qps kubeconfig leader-elect leader-elect-lease-duration leader-elect-renew-deadline
      leader-elect-resource-lock leader-elect-resource-name leader-elect-resource-namespace
      leader-elect-retry-period lock-object-name lock-object-namespace log-backtrace-at
      log-dir log-file log-file-max-size log-flush-frequency logging-format logtostderr
      master one-output permit-address-sharing permit-port-sharing policy-config-file
      policy-configmap policy-configmap-namespace port profiling requestheader-allowed-names
      requestheader-client-ca-file requestheader-extra-headers-prefix requestheader-group-headers
      requestheader-username-headers secure-port show-hidden-metrics-for-version skip-headers
      skip-log-headers stderrthreshold tls-cert-file tls-cipher-suites tls-min-version
      tls-private-key-file tls-sni-cert-key use-legacy-policy-config v version vmodule
      write-config-to
    gates: APIListChunking APIPriorityAndFairness APIResponseCompression APIServerIdentity
      APIServerTracing AdvancedAuditing AllAlpha AllBeta AllowInsecureBackendProxy
      AnyVolumeDataSource AppArmor BoundServiceAccountTokenVolume CPUManager CPUManagerPolicyOptions
      CSIInlineVolume CSIMigration CSIMigrationAWS CSIMigrationAzureDisk CSIMigrationAzureFile
      CSIMigrationGCE CSIMigrationOpenStack CSIMigrationvSphere CSIServiceAccountToken
      CSIStorageCapacity CSIVolumeFSGroupPolicy CSIVolumeHealth CSRDuration ConfigurableFSGroupPolicy
      ControllerManagerLeaderMigration CronJobControllerV2 CustomCPUCFSQuotaPeriod
      DaemonSetUpdateSurge DefaultPodTopologySpread DelegateFSGroupToCSIDriver DevicePlugins
      DisableAcceleratorUsageMetrics DisableCloudProviders DownwardAPIHugePages DryRun
      DynamicKubeletConfig EfficientWatchResumption EndpointSlice EndpointSliceNodeName
      EndpointSliceProxying EndpointSliceTerminatingCondition EphemeralContainers
      ExecProbeTimeout ExpandCSIVolumes ExpandInUsePersistentVolumes ExpandPersistentVolumes
      ExpandedDNSConfig ExperimentalHostUserNamespaceDefaulting GenericEphemeralVolume
      GracefulNodeShutdown HPAContainerMetrics HPAScaleToZero HugePageStorageMediumSize
      IPv6DualStack ImmutableEphemeralVolumes InTreePluginAWSUnregister InTreePluginAzureDiskUnregister
      InTreePluginAzureFileUnregister InTreePluginGCEUnregister InTreePluginOpenStackUnregister
      InTreePluginvSphereUnregister IndexedJob IngressClassNamespacedParams JobTrackingWithFinalizers
      KubeletCredentialProviders KubeletInUserNamespace KubeletPodResources KubeletPodResourcesGetAllocatable
      LocalStorageCapacityIsolation LocalStorageCapacityIsolationFSQuotaMonitoring
      LogarithmicScaleDown MemoryManager MemoryQoS MixedProtocolLBService NamespaceDefaultLabelName
      NetworkPolicyEndPort NodeLease NodeSwap NonPreemptingPriority PodAffinityNamespaceSelector
      PodDeletionCost PodDisruptionBudget PodOverhead PodSecurity PreferNominatedNode
      ProbeTerminationGracePeriod ProcMountType ProxyTerminatingEndpoints QOSReserved
      ReadWriteOncePod RemainingItemCount RemoveSelfLink RotateKubeletServerCertificate
      RuntimeClass SeccompDefault ServerSideApply ServiceAccountIssuerDiscovery ServiceInternalTrafficPolicy
      ServiceLBNodePortControl ServiceLoadBalancerClass SetHostnameAsFQDN SizeMemoryBackedVolumes
      StartupProbe StatefulSetMinReadySeconds StorageObjectInUseProtection StorageVersionAPI
      StorageVersionHash StreamingProxyRedirects SupportNodePidsLimit SupportPodPidsLimit
      SuspendJob Sysctls TTLAfterFinished TopologyAwareHints TopologyManager ValidateProxyRedirects
      VolumeCapacityPriority VolumeSubpath WarningHeaders WinDSR WinOverlay WindowsEndpointSliceProxying
      WindowsHostProcessContainers
    lockedOn: AllowInsecureBackendProxy BoundServiceAccountTokenVolume CSIServiceAccountToken
      CronJobControllerV2 EndpointSlice EndpointSliceNodeName EndpointSliceProxying
      HugePageStorageMediumSize ImmutableEphemeralVolumes NamespaceDefaultLabelName
      NodeLease PodDisruptionBudget RuntimeClass ServiceAccountIssuerDiscovery SetHostnameAsFQDN
      StartupProbe SupportNodePidsLimit SupportPodPidsLimit Sysctls WarningHeaders
      WindowsEndpointSliceProxying
kubeadm:
  dualStack: kube-apiserver kube-controller-manager kube-scheduler
  filtersModes: true
  gates: IPv6DualStack PublicKeysECDSA RootlessControlPlane
  manifests:
    etcd: |
      apiVersion: v1
      kind: Pod
      metadata:
        annotations:
          kubeadm.kubernetes.io/etcd.advertise-client-urls: https://192.0.2.77:2379
        creationTimestamp: null
        labels:
          component: etcd
          tier: control-plane
        name: etcd
        namespace: kube-system
      spec:
        containers:
        - command:
          - etcd
          - --advertise-client-urls=https://192.0.2.77:2379
          - --cert-file=/etc/reference-certificates/etcd/server.crt
          - --client-cert-auth=true
          - --data-dir=/var/lib/reference-etcd
          - --initial-advertise-peer-urls=https://192.0.2.77:2380
          - --initial-cluster=reference-node=https://192.0.2.77:2380
          - --key-file=/etc/reference-certificates/etcd/server.key
          - --listen-client-urls=https://127.0.0.1:2379,https://192.0.2.77:2379
          - --listen-metrics-urls=http://127.0.0.1:2381
          - --listen-peer-urls=https://192.0.2.77:2380
          - --name=reference-node
          - --peer-cert-file=/etc/reference-certificates/etcd/peer.crt
          - --peer-client-cert-auth=true
          - --peer-key-file=/etc/reference-certificates/etcd/peer.key
          - --peer-trusted-ca-file=/etc/reference-certificates/etcd/ca.crt
          - --snapshot-count=10000
          - --trusted-ca-file=/etc/reference-certificates/etcd/ca.crt
          image: k8s.gcr.io/etcd:3.5.0-0
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 8
            httpGet:
              host: 127.0.0.1
              path: /health
              port: 2381
              scheme: HTTP
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          name: etcd
          resources:
            requests:
              cpu: 100m
              memory: 100Mi
          startupProbe:
            failureThreshold: 24
            httpGet:
              host: 127.0.0.1
              path: /health
              port: 2381
              scheme: HTTP
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          volumeMounts:
          - mountPath: /var/lib/reference-etcd
            name: etcd-data
          - mountPath: /etc/reference-certificates/etcd
            name: etcd-certs
        hostNetwork: true
        priorityClassName: system-node-critical
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        volumes:
        - hostPath:
            path: /etc/reference-certificates/etcd
            type: DirectoryOrCreate
          name: etcd-certs
        - hostPath:
            path: /var/lib/reference-etcd
            type: DirectoryOrCreate
          name: etcd-data
      status: {}
    kube-apiserver: |
      apiVersion: v1
      kind: Pod
      metadata:
        annotations:
          kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: 192.0.2.77:16443
        creationTimestamp: null
        labels:
          component: kube-apiserver
          tier: control-plane
        name: kube-apiserver
        namespace: kube-system
      spec:
        containers:
        - command:
          - kube-apiserver
          - --advertise-address=192.0.2.77
          - --allow-privileged=true
          - --authorization-mode=Node,RBAC
          - --client-ca-file=/etc/reference-certificates/ca.crt
          - --enable-admission-plugins=NodeRestriction
          - --enable-bootstrap-token-auth=true
          - --etcd-cafile=/etc/reference-certificates/etcd/ca.crt
          - --etcd-certfile=/etc/reference-certificates/apiserver-etcd-client.crt
          - --etcd-keyfile=/etc/reference-certificates/apiserver-etcd-client.key
          - --etcd-servers=https://127.0.0.1:2379
          - --kubelet-client-certificate=/etc/reference-certificates/apiserver-kubelet-client.crt
          - --kubelet-client-key=/etc/reference-certificates/apiserver-kubelet-client.key
          - --kubelet-preferred-address-types=InternalIP,ExternalIP,Hostname
          - --proxy-client-cert-file=/etc/reference-certificates/front-proxy-client.crt
          - --proxy-client-key-file=/etc/reference-certificates/front-proxy-client.key
          - --requestheader-allowed-names=front-proxy-client
          - --requestheader-client-ca-file=/etc/reference-certificates/front-proxy-ca.crt
          - --requestheader-extra-headers-prefix=X-Remote-Extra-
          - --requestheader-group-headers=X-Remote-Group
          - --requestheader-username-headers=X-Remote-User
          - --secure-port=16443
          - --service-account-issuer=https://kubernetes.default.svc.reference.domain
          - --service-account-key-file=/etc/reference-certificates/sa.pub
          - --service-account-signing-key-file=/etc/reference-certificates/sa.key
          - --service-cluster-ip-range=198.19.0.0/16
          - --tls-cert-file=/etc/reference-certificates/apiserver.crt
          - --tls-private-key-file=/etc/reference-certificates/apiserver.key
          image: k8s.gcr.io/kube-apiserver:v1.22.4
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 8
            httpGet:
              host: 192.0.2.77
              path: /livez
              port: 16443
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          name: kube-apiserver
          readinessProbe:
            failureThreshold: 3
            httpGet:
              host: 192.0.2.77
              path: /readyz
              port: 16443
              scheme: HTTPS
            periodSeconds: 1
            timeoutSeconds: 15
          resources:
            requests:
              cpu: 250m
          startupProbe:
            failureThreshold: 24
            httpGet:
              host: 192.0.2.77
              path: /livez
              port: 16443
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          volumeMounts:
          - mountPath: /etc/ssl/certs
            name: ca-certs
            readOnly: true
          - mountPath: /etc/ca-certificates
            name: etc-ca-certificates
            readOnly: true
          - mountPath: /etc/pki
            name: etc-pki
            readOnly: true
          - mountPath: /etc/reference-certificates
            name: k8s-certs
            readOnly: true
          - mountPath: /usr/local/share/ca-certificates
            name: usr-local-share-ca-certificates
            readOnly: true
          - mountPath: /usr/share/ca-certificates
            name: usr-share-ca-certificates
            readOnly: true
        hostNetwork: true
        priorityClassName: system-node-critical
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        volumes:
        - hostPath:
            path: /etc/ssl/certs
            type: DirectoryOrCreate
          name: ca-certs
        - hostPath:
            path: /etc/ca-certificates
            type: DirectoryOrCreate
          name: etc-ca-certificates
        - hostPath:
            path: /etc/pki
            type: DirectoryOrCreate
          name: etc-pki
        - hostPath:
            path: /etc/reference-certificates
            type: DirectoryOrCreate
          name: k8s-certs
        - hostPath:
            path: /usr/local/share/ca-certificates
            type: DirectoryOrCreate
          name: usr-local-share-ca-certificates
        - hostPath:
            path: /usr/share/ca-certificates
            type: DirectoryOrCreate
          name: usr-share-ca-certificates
      status: {}
    kube-controller-manager: |
      apiVersion: v1
      kind: Pod
      metadata:
        creationTimestamp: null
        labels:
          component: kube-controller-manager
          tier: control-plane
        name: kube-controller-manager
        namespace: kube-system
      spec:
        containers:
        - command:
          - kube-controller-manager
          - --allocate-node-cidrs=true
          - --authentication-kubeconfig=/etc/kubernetes/controller-manager.conf
          - --authorization-kubeconfig=/etc/kubernetes/controller-manager.conf
          - --bind-address=127.0.0.1
          - --client-ca-file=/etc/reference-certificates/ca.crt
          - --cluster-cidr=198.18.0.0/16
          - --cluster-name=reference-cluster
          - --cluster-signing-cert-file=/etc/reference-certificates/ca.crt
          - --cluster-signing-key-file=/etc/reference-certificates/ca.key
          - --controllers=*,bootstrapsigner,tokencleaner
          - --kubeconfig=/etc/kubernetes/controller-manager.conf
          - --leader-elect=true
          - --port=0
          - --requestheader-client-ca-file=/etc/reference-certificates/front-proxy-ca.crt
          - --root-ca-file=/etc/reference-certificates/ca.crt
          - --service-account-private-key-file=/etc/reference-certificates/sa.key
          - --service-cluster-ip-range=198.19.0.0/16
          - --use-service-account-credentials=true
          image: k8s.gcr.io/kube-controller-manager:v1.22.4
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 8
            httpGet:
              host: 127.0.0.1
              path: /healthz
              port: 10257
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          name: kube-controller-manager
          resources:
            requests:
              cpu: 200m
          startupProbe:
            failureThreshold: 24
            httpGet:
              host: 127.0.0.1
              path: /healthz
              port: 10257
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          volumeMounts:
          - mountPath: /etc/ssl/certs
            name: ca-certs
            readOnly: true
          - mountPath: /etc/ca-certificates
            name: etc-ca-certificates
            readOnly: true
          - mountPath: /etc/pki
            name: etc-pki
            readOnly: true
          - mountPath: /usr/libexec/kubernetes/kubelet-plugins/volume/exec
            name: flexvolume-dir
          - mountPath: /etc/reference-certificates
            name: k8s-certs
            readOnly: true
          - mountPath: /etc/kubernetes/controller-manager.conf
            name: kubeconfig
            readOnly: true
          - mountPath: /usr/local/share/ca-certificates
            name: usr-local-share-ca-certificates
            readOnly: true
          - mountPath: /usr/share/ca-certificates
            name: usr-share-ca-certificates
            readOnly: true
        hostNetwork: true
        priorityClassName: system-node-critical
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        volumes:
        - hostPath:
            path: /etc/ssl/certs
            type: DirectoryOrCreate
          name: ca-certs
        - hostPath:
            path: /etc/ca-certificates
            type: DirectoryOrCreate
          name: etc-ca-certificates
        - hostPath:
            path: /etc/pki
            type: DirectoryOrCreate
          name: etc-pki
        - hostPath:
            path: /usr/libexec/kubernetes/kubelet-plugins/volume/exec
            type: DirectoryOrCreate
          name: flexvolume-dir
        - hostPath:
            path: /etc/reference-certificates
            type: DirectoryOrCreate
          name: k8s-certs
        - hostPath:
            path: /etc/kubernetes/controller-manager.conf
            type: FileOrCreate
          name: kubeconfig
        - hostPath:
            path: /usr/local/share/ca-certificates
            type: DirectoryOrCreate
          name: usr-local-share-ca-certificates
        - hostPath:
            path: /usr/share/ca-certificates
            type: DirectoryOrCreate
          name: usr-share-ca-certificates
      status: {}
    kube-scheduler: |
      apiVersion: v1
      kind: Pod
      metadata:
        creationTimestamp: null
        labels:
          component: kube-scheduler
          tier: control-plane
        name: kube-scheduler
        namespace: kube-system
      spec:
        containers:
        - command:
          - kube-scheduler
          - --authentication-kubeconfig=/etc/kubernetes/scheduler.conf
          - --authorization-kubeconfig=/etc/kubernetes/scheduler.conf
          - --bind-address=127.0.0.1
          - --kubeconfig=/etc/kubernetes/scheduler.conf
          - --leader-elect=true
          - --port=0
          image: k8s.gcr.io/kube-scheduler:v1.22.4
          imagePullPolicy: IfNotPresent
          livenessProbe:
            failureThreshold: 8
            httpGet:
              host: 127.0.0.1
              path: /healthz
              port: 10259
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          name: kube-scheduler
          resources:
            requests:
              cpu: 100m
          startupProbe:
            failureThreshold: 24
            httpGet:
              host: 127.0.0.1
              path: /healthz
              port: 10259
              scheme: HTTPS
            initialDelaySeconds: 10
            periodSeconds: 10
            timeoutSeconds: 15
          volumeMounts:
          - mountPath: /etc/kubernetes/scheduler.conf
            name: kubeconfig
            readOnly: true
        hostNetwork: true
        priorityClassName: system-node-critical
        securityContext:
          seccompProfile:
            type: RuntimeDefault
        volumes:
        - hostPath:
            path: /etc/kubernetes/scheduler.conf
            type: FileOrCreate
          name: kubeconfig
      status: {}
  reads: v1beta2 v1beta3
  timeoutSetsProbe: true
  writes: v1beta3
