# docs/packaging.md describes the options.
%bcond_without opencl
%bcond_without clblast
%bcond_without host
%bcond_without fftw
%bcond_without mpi
%bcond_without python
%bcond_with vkfft
%bcond_with cuda
%bcond_with cudnn
%bcond_with nccl

# The toolkit is often no package at all, so it is in neither BuildRequires nor Requires. configure
# checks it, and `gpuarray info` names whatever is missing at run time.
%{!?cuda_home:%global cuda_home /usr/local/cuda}
# Fedora's Open MPI provides its library under another name, so that is required by package.
%global __requires_exclude ^lib(cu|nv|nccl|mpi)
%if %{with cuda}
# The CUDA modules name the toolkit's folder, so that users need no LD_LIBRARY_PATH.
%global __brp_check_rpaths %{nil}
%endif

# The modules are private: nothing links to them.
%global moduledir %{_libdir}/gpuarray
%global __provides_exclude_from ^%{moduledir}/|/_core[.]abi3[.]so$

%global about %{expand:
gpuarray is a C library of NumPy-style arrays that run on CUDA, OpenCL and
the CPU. It fuses plain array code into few kernels.}

Name:           gpuarray
Version:        1.0.0
Release:        1%{?dist}
Summary:        NumPy-style arrays on CUDA, OpenCL and the CPU
# The data in examples/data is CC-BY-4.0, and is in no binary package.
License:        ISC
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  gcc
BuildRequires:  gcc-c++
BuildRequires:  make
BuildRequires:  pkgconfig
%if %{with opencl}
BuildRequires:  opencl-headers
BuildRequires:  pkgconfig(OpenCL)
%if %{with clblast}
BuildRequires:  pkgconfig(clblast) >= 1.5.2
%endif
%endif
%if %{with host}
BuildRequires:  pkgconfig(flexiblas)
BuildRequires:  pkgconfig(zlib)
%endif
%{?with_fftw:BuildRequires:  pkgconfig(fftw3) pkgconfig(fftw3f)}
%{?with_mpi:BuildRequires:  openmpi-devel}
%{?with_python:BuildRequires:  python3-devel >= 3.11}

%description %{about}

%package -n libgpuarray3
Summary:        NumPy-style arrays on CUDA, OpenCL and the CPU
# It has the soname and the ABI of libgpuarray 0.7.
Provides:       libgpuarray = %{version}-%{release}
Obsoletes:      libgpuarray < 1
%if %{with host}
Recommends:     libgpuarray3-host%{?_isa} = %{version}-%{release}
%endif
%if %{with opencl}
Recommends:     libgpuarray3-opencl%{?_isa} = %{version}-%{release}
%endif

%description -n libgpuarray3 %{about}

This package has the library, which computes on the CPU. GPUs and fast matrix
products come from the libgpuarray3-* module packages.

%package -n libgpuarray-devel
Summary:        Development files for gpuarray
Requires:       libgpuarray3%{?_isa} = %{version}-%{release}
Provides:       libgpuarray-dev = %{version}-%{release}

%description -n libgpuarray-devel %{about}

This package has the headers, the pkg-config file and the documentation.

%package tools
Summary:        Command-line tool for gpuarray
Requires:       libgpuarray3%{?_isa} = %{version}-%{release}

%description tools %{about}

This package has the gpuarray command. It lists and tests the devices, says
why one is unusable, and evaluates expressions on .npy files.

%if %{with python}
%package -n python3-gpuarray
Summary:        NumPy-style arrays on CUDA, OpenCL and the CPU, for Python
Requires:       libgpuarray3%{?_isa} = %{version}-%{release}
Requires:       python3-numpy >= 1:1.24
%{?with_fftw:Recommends:     libgpuarray3-fftw%{?_isa} = %{version}-%{release}}

%description -n python3-gpuarray %{about}

This package has its Python binding, which stands in for NumPy.
%endif

%if %{with host}
%package -n libgpuarray3-host
Summary:        Modules for gpuarray on the CPU
Requires:       libgpuarray3%{?_isa} = %{version}-%{release}

%description -n libgpuarray3-host %{about}

This package has the modules that multiply, solve and factor matrices on the
CPU, and the one that compresses .npz archives.
%endif

%if %{with fftw}
%package -n libgpuarray3-fftw
Summary:        FFTW module for gpuarray
Requires:       libgpuarray3%{?_isa} = %{version}-%{release}

%description -n libgpuarray3-fftw %{about}

This package has the host-fft module, which computes Fourier transforms on the
CPU. It links to FFTW, which is under the GPL.
%endif

%if %{with mpi}
%package -n libgpuarray3-mpi
Summary:        MPI module for gpuarray
Requires:       libgpuarray3%{?_isa} = %{version}-%{release}
Requires:       openmpi%{?_isa}

%description -n libgpuarray3-mpi %{about}

This package has the host-mpi module, through which the processes that mpirun
starts form a communicator.
%endif

%if %{with opencl}
%package -n libgpuarray3-opencl
Summary:        OpenCL modules for gpuarray
%{?with_vkfft:License:        ISC AND MIT}
Requires:       libgpuarray3%{?_isa} = %{version}-%{release}

%description -n libgpuarray3-opencl %{about}

This package has the modules that compute on any device with an OpenCL 1.2
driver.
%endif

%if %{with cuda}
%package -n libgpuarray3-cuda
Summary:        CUDA modules for gpuarray
Requires:       libgpuarray3%{?_isa} = %{version}-%{release}

%description -n libgpuarray3-cuda %{about}

This package has the modules that compute on NVIDIA GPUs. They need NVIDIA's
driver, and CUDA's libraries of the major version that they were built with.
%endif

%if %{with cudnn}
%package -n libgpuarray3-cudnn
Summary:        Module for gpuarray that loads cuDNN
Requires:       libgpuarray3-cuda%{?_isa} = %{version}-%{release}

%description -n libgpuarray3-cudnn %{about}

This package has the cuda-dnn module. It needs cuDNN 9.
%endif

%if %{with nccl}
%package -n libgpuarray3-nccl
Summary:        Module for gpuarray that loads NCCL
Requires:       libgpuarray3-cuda%{?_isa} = %{version}-%{release}

%description -n libgpuarray3-nccl %{about}

This package has the cuda-nccl module. It needs NCCL 2.
%endif

%prep
%autosetup

%build
# Libtool does not know that the loader searches lib64, and would give the tool a RUNPATH.
export LT_SYS_LIBRARY_PATH=%{_libdir}:
# Every feature is required or off, so that nothing depends on what else the builder has installed.
%configure --disable-static --disable-silent-rules \
    --docdir=%{_docdir}/libgpuarray-devel \
    --with-opencl=%{?with_opencl:yes}%{!?with_opencl:no} \
    --with-clblast=%[%{with opencl} && %{with clblast} ? "yes" : "no"] \
    --with-vkfft=%{?with_vkfft:yes}%{!?with_vkfft:no} \
    --with-blas=%{?with_host:yes}%{!?with_host:no} \
    --with-lapack=%{?with_host:yes}%{!?with_host:no} \
    --with-zlib=%{?with_host:yes}%{!?with_host:no} \
    --with-fftw=%{?with_fftw:yes}%{!?with_fftw:no} \
    --with-mpi=%{?with_mpi:yes}%{!?with_mpi:no} \
    --with-python=%{?with_python:%{python3} PYTHON_DIR=%{python3_sitearch}}%{!?with_python:no} \
    --with-cuda=%{?with_cuda:%{cuda_home}}%{!?with_cuda:no} \
    --with-cub=%{?with_cuda:yes}%{!?with_cuda:no} \
    --with-cudnn=%{?with_cudnn:yes}%{!?with_cudnn:no} \
    --with-nccl=%{?with_nccl:yes}%{!?with_nccl:no}
%make_build CUDA_RUNPATH=%{cuda_home}/lib64

%install
%make_install
find %{buildroot} -name '*.la' -delete
mkdir -p %{buildroot}%{moduledir}

%check
%make_build check-quick

%post -n libgpuarray3 -p /sbin/ldconfig
%postun -n libgpuarray3 -p /sbin/ldconfig

%files -n libgpuarray3
%license LICENSE
%{_libdir}/libgpuarray.so.3{,.*}
%dir %{moduledir}

%files -n libgpuarray-devel
%doc %{_docdir}/libgpuarray-devel/
%{_includedir}/gpuarray.h
%{_includedir}/gpuarray/
%{_libdir}/libgpuarray.so
%{_libdir}/pkgconfig/gpuarray.pc
%{_mandir}/man3/*.3*

%files tools
%{_bindir}/gpuarray
%{_mandir}/man1/gpuarray.1*

%if %{with python}
%files -n python3-gpuarray
%doc README.md
%{python3_sitearch}/*
%endif

%if %{with host}
%files -n libgpuarray3-host
%{moduledir}/host-blas.so
%{moduledir}/host-solver.so
%{moduledir}/host-zlib.so
%endif

%if %{with fftw}
%files -n libgpuarray3-fftw
%{moduledir}/host-fft.so
%endif

%if %{with mpi}
%files -n libgpuarray3-mpi
%{moduledir}/host-mpi.so
%endif

%if %{with opencl}
%files -n libgpuarray3-opencl
%{?with_vkfft:%license debian/copyright}
%{moduledir}/opencl*.so
%endif

%if %{with cuda}
%files -n libgpuarray3-cuda
%{moduledir}/cuda*.so
%{?with_cudnn:%exclude %{moduledir}/cuda-dnn.so}
%{?with_nccl:%exclude %{moduledir}/cuda-nccl.so}
%endif

%if %{with cudnn}
%files -n libgpuarray3-cudnn
%{moduledir}/cuda-dnn.so
%endif

%if %{with nccl}
%files -n libgpuarray3-nccl
%{moduledir}/cuda-nccl.so
%endif

%changelog
* Fri Dec 25 2026 Gpuarray maintainers <maintainers@users.noreply.gpuarray.example> - 1.0.0-1
- First release.
