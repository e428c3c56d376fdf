apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
# Well run: spread out, under a budget that leaves room.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 5
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      hostUsers: false # This release drops it without a word.
      containers:
        - name: web
          image: registry.example/shop/web:4.2
          resources: {requests: {cpu: 500m, memory: 512Mi}}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec: {selector: {app: web}, ports: [{port: 80}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs, namespace: kube-system}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      tolerations: [{operator: Exists}]
      volumes: [{name: logs, hostPath: {path: /var/log}}]
      containers:
        - name: logs
          image: registry.example/logs:1.9
          volumeMounts: [{name: logs, mountPath: /var/log}]
---
# The budget wants both replicas, always.
apiVersion: apps/v1
kind: Deployment
metadata: {name: cart, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchFields: [{key: metadata.name, operator: In, values: [worker-3]}]}
      containers:
        - name: cart
          image: registry.example/shop/cart:2.0
          resources: {requests: {cpu: 250m, memory: 256Mi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: cart, namespace: shop}
spec: {minAvailable: 2, selector: {matchLabels: {app: cart}}}
---
# The budget looks fine, but only one node is large enough for these pods.
apiVersion: apps/v1
kind: Deployment
metadata: {name: search, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: search}}
  template:
    metadata: {labels: {app: search}}
    spec:
      containers:
        - name: search
          image: registry.example/shop/search:8.15
          resources: {requests: {cpu: "1", memory: 24Gi}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: search, namespace: shop}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: search}}}
---
# The first member's data is on one node's own disk.
apiVersion: v1
kind: PersistentVolume
metadata: {name: worker-4-ssd}
spec:
  capacity: {storage: 100Gi}
  accessModes: [ReadWriteOnce]
  claimRef: {namespace: shop, name: data-orders-0}
  local: {path: /mnt/ssd}
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [worker-4]}]}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: nas-orders}
spec:
  capacity: {storage: 100Gi}
  accessModes: [ReadWriteOnce]
  claimRef: {namespace: shop, name: data-orders-1}
  nfs: {server: nas.example, path: /orders}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: orders, namespace: shop}
spec:
  replicas: 2
  serviceName: orders
  podManagementPolicy: Parallel
  selector: {matchLabels: {app: orders}}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100Gi}}}
  template:
    metadata: {labels: {app: orders}}
    spec:
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference: {matchFields: [{key: metadata.name, operator: In, values: [worker-2]}]}
      containers:
        - name: db
          image: registry.example/shop/orders:16.4
          resources: {requests: {cpu: "1", memory: 4Gi}}
          volumeMounts: [{name: data, mountPath: /var/lib/orders}]
---
# The next release no longer serves this version.
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: FlowSchema
metadata: {name: shop-batch}
spec:
  priorityLevelConfiguration: {name: workload-low}
  rules:
    - subjects: [{kind: ServiceAccount, serviceAccount: {namespace: shop, name: "*"}}]
      resourceRules: [{verbs: [list], apiGroups: [""], resources: [pods], namespaces: [shop]}]
